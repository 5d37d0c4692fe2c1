import { Archive, Check, GitBranch, RotateCw, Square } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { MissionDetail } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { tell } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { DetailPane } from '../ui/detail-pane.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { type Tab, Tabs } from '../ui/layout.tsx';
import { Loaded, Loading, ReasonCallout } from '../ui/status.tsx';
import { Countdown, Elapsed } from '../ui/time.tsx';
import { GradeView } from './grade.tsx';
import { Landing } from './landing.tsx';
import { Letters } from './letters.tsx';
import { GateLog, Transcript } from './logs.tsx';
import { MissionChips } from './mission-cards.tsx';
import { Summary } from './summary.tsx';

const DiffView = lazy(() => import('./diff.tsx'));

function Actions({ mission }: { mission: MissionDetail }) {
  const { id, actions } = mission;
  const exportBranch = async () => {
    const isLocal = mission.kind === 'local';
    const repoDir = isLocal
      ? undefined
      : await ask('pickFolder', 'Choose the repository for the branch');
    if (!isLocal && !repoDir) return;
    const made = await ask('exportBranch', { id, repoDir });
    tell(`The work is on the branch ${made.branch}.`);
  };
  const retry = async () => go('missions', await ask('retryMission', id));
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
      {actions.includes('stop') && (
        <Button icon={Square} onClick={() => ask('stopMission', id)}>
          Stop
        </Button>
      )}
      {actions.includes('retry') && (
        <Button icon={RotateCw} onClick={retry}>
          Retry
        </Button>
      )}
      {actions.includes('export') && (
        <Button icon={GitBranch} onClick={exportBranch}>
          Export a branch
        </Button>
      )}
      {actions.includes('archive') && (
        <DialogButton icon={Archive} dialog={landing('archive')}>
          Archive…
        </DialogButton>
      )}
      {actions.includes('dismiss') && (
        <Button onClick={() => ask('dismissMission', id)}>Dismiss</Button>
      )}
    </div>
  );
}

function tabsOf(mission: MissionDetail): Tab[] {
  const { id, kind, letters, resultCommit, actions } = mission;
  const record = [
    { id: 'summary', name: 'Summary', content: <Summary mission={mission} /> },
    {
      id: 'letters',
      name: 'Letters',
      badge: letters.length,
      content: <Letters letters={letters} />,
    },
  ];
  if (kind === 'imported') return record;
  const diff = (
    <Suspense fallback={<Loading />}>
      <DiffView key={resultCommit} id={id} />
    </Suspense>
  );
  return [
    ...record,
    { id: 'transcript', name: 'Transcript', content: <Transcript mission={mission} /> },
    { id: 'gate', name: 'Gate log', content: <GateLog mission={mission} /> },
    ...(resultCommit ? [{ id: 'diff', name: 'Diff', content: diff }] : []),
    ...(actions.includes('grade')
      ? [{ id: 'grade', name: 'Grade', content: <GradeView mission={mission} /> }]
      : []),
  ];
}

function Detail({ mission }: { mission: MissionDetail }) {
  const { activity, deadline, startedAt, endedAt } = mission;
  const [tab, setTab] = useState(activity ? 'transcript' : 'summary');
  return (
    <>
      <header className="pane-header">
        <h2>{mission.title || mission.id}</h2>
        <div className="row wrapping">
          <MissionChips card={mission} />
          <span className="soft figure grow">
            <Elapsed from={startedAt} to={endedAt} />
            {activity && deadline && (
              <>
                {' '}
                · <Countdown to={deadline} />
              </>
            )}
          </span>
          <Actions mission={mission} />
        </div>
        <ReasonCallout reason={mission.reason} />
        <ReasonCallout reason={mission.damage} />
      </header>
      <Tabs label="About this mission" tabs={tabsOf(mission)} value={tab} onChange={setTab} />
    </>
  );
}

export function MissionPane({ id }: { id: string }) {
  const query = useQuery('mission', ['missions', 'wallet'], id);
  return (
    <DetailPane name="Mission" onClose={() => go('missions')}>
      <Loaded query={query}>{(mission) => <Detail mission={mission} />}</Loaded>
    </DetailPane>
  );
}
