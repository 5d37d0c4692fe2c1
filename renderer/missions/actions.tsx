import {
  Archive,
  Check,
  GitBranch,
  MessageSquareReply,
  Pencil,
  RotateCw,
  ShieldCheck,
  Square,
  Trash2,
} from 'lucide-react';
import { useState } from 'react';
import type { MissionDetail, Reason } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { ask, reasonOf } from '../state/bridge.ts';
import { tell } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { sats } from '../ui/format.ts';
import { useComments } from './comments.ts';
import { Compose } from './compose.tsx';
import { FollowUp } from './follow-up.tsx';
import { Landing } from './landing.tsx';

type Props = { mission: MissionDetail };

function StopJob({ mission: { id, offerId = '' }, onClose }: Props & Closable) {
  const amount = useQuery('offer', [], offerId).data?.amount;
  const stop = () => ask('stopMission', id).then(onClose);
  return (
    <Dialog title="Stop this job?" submit="Stop the job" danger onSubmit={stop} onClose={onClose}>
      <p>
        You give up its pay
        {amount !== undefined && (
          <>
            {' '}
            of <strong>{sats(amount)}</strong>
          </>
        )}
        , and the buyer is told that it failed. What the agent has written so far is kept, to read
        or export.
      </p>
    </Dialog>
  );
}

function Export({ mission: { id, kind } }: Props) {
  const [doubt, setDoubt] = useState<{ reason: Reason; repoDir?: string }>();
  const exportTo = async (repoDir?: string, anyway?: boolean) => {
    try {
      const { branch } = await ask('exportBranch', { id, repoDir, anyway });
      setDoubt(undefined);
      tell(`The work is on the branch ${branch}${repoDir ? `, in ${repoDir}` : ''}.`);
    } catch (error) {
      const reason = reasonOf(error);
      if (!['repository_moved', 'unrelated_repository'].includes(reason.code)) throw error;
      setDoubt({ reason, repoDir });
    }
  };
  const choose = async () => {
    const repoDir = await ask('pickFolder', 'Choose the repository for the branch');
    if (repoDir) await exportTo(repoDir);
  };
  const chosen = doubt?.repoDir;
  return (
    <>
      <Button icon={GitBranch} onClick={kind === 'local' ? () => exportTo() : choose}>
        Export a branch
      </Button>
      {doubt && (
        <Dialog
          title="Nothing was exported yet"
          submit="Choose a folder…"
          buttons={
            chosen && <Button onClick={() => exportTo(chosen, true)}>Export there anyway</Button>
          }
          onSubmit={choose}
          onClose={() => setDoubt(undefined)}
        >
          {chosen && (
            <p>
              <code>{chosen}</code>
            </p>
          )}
          <p>
            {doubt.reason.sentence} {doubt.reason.fix}
          </p>
        </Dialog>
      )}
    </>
  );
}

export function Actions({ mission }: Props) {
  const { id, kind, actions, continues } = mission;
  const comments = useComments(id).filter(({ text }) => text.trim()).length;
  const start = (request: 'retryMission' | 'runGateAgain') => async () =>
    go('missions', await ask(request, id));
  const remove = () => ask('removeImported', { id }).then(() => go('missions'));
  const landing = (act: 'land' | 'archive') => (onClose: () => void) => (
    <Landing mission={mission} act={act} onClose={onClose} />
  );
  return (
    <div className="row wrapping">
      {actions.includes('land') && (
        <DialogButton kind="primary" icon={Check} dialog={landing('land')}>
          Land…
        </DialogButton>
      )}
      {actions.includes('stop') && kind === 'market' && (
        <DialogButton
          icon={Square}
          dialog={(onClose) => <StopJob mission={mission} onClose={onClose} />}
        >
          Stop…
        </DialogButton>
      )}
      {actions.includes('stop') && kind !== 'market' && (
        <Button icon={Square} onClick={() => ask('stopMission', id)}>
          Stop
        </Button>
      )}
      {actions.includes('follow_up') && (
        <DialogButton
          icon={MessageSquareReply}
          dialog={(onClose) => <FollowUp mission={mission} onClose={onClose} />}
        >
          Follow up… {comments > 0 && <span className="badge">{comments}</span>}
        </DialogButton>
      )}
      {actions.includes('run_gate') && (
        <Button icon={ShieldCheck} onClick={start('runGateAgain')}>
          Run the gate again
        </Button>
      )}
      {actions.includes('retry') && (
        <Button icon={RotateCw} onClick={start('retryMission')}>
          Retry
        </Button>
      )}
      {actions.includes('retry') && !continues && (
        <DialogButton
          icon={Pencil}
          dialog={(onClose) => <Compose like={mission} onClose={onClose} />}
        >
          Edit and run…
        </DialogButton>
      )}
      {actions.includes('export') && <Export mission={mission} />}
      {actions.includes('archive') && (
        <DialogButton icon={Archive} dialog={landing('archive')}>
          Archive…
        </DialogButton>
      )}
      {actions.includes('dismiss') && (
        <Button onClick={() => ask('dismissMission', id)}>Dismiss</Button>
      )}
      {actions.includes('remove') && (
        <Button icon={Trash2} onClick={remove}>
          Remove
        </Button>
      )}
    </div>
  );
}
