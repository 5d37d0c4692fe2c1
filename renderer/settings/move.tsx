import type { MoveView } from '../../preload/contract.ts';
import { go, refreshOverview } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { chooseArchive } from '../state/files.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { Chip, ReasonCallout } from '../ui/status.tsx';
import { ActionRow } from './group.tsx';
import { NewPassphraseDialog } from './passphrase-dialog.tsx';

const NAME = 'Move to another computer';

async function moveSeat(passphrase: string): Promise<boolean> {
  const archive = await chooseArchive('move', passphrase);
  if (archive) await ask('moveSeat', archive);
  return archive !== undefined;
}

function MoveButton({ children }: { children: string }) {
  return (
    <DialogButton
      dialog={(onClose) => (
        <NewPassphraseDialog
          title="Move this seat"
          submit="Choose where to save…"
          danger
          onChosen={moveSeat}
          onClose={onClose}
        >
          The seat finishes its jobs and writes itself into one file, encrypted with this
          passphrase. This copy then retires for good: it neither claims nor spends again.
        </NewPassphraseDialog>
      )}
    >
      {children}
    </DialogButton>
  );
}

function MoveState({ move: { phase, file, progress } }: { move: MoveView }) {
  if (phase === 'retired') {
    const hint = `The seat is in ${file}. Import that on the new computer, which also collects any payment that arrives meanwhile.`;
    return <ActionRow name={NAME} chip={<Chip tone="good">Moved</Chip>} hint={hint} />;
  }
  if (!phase && !progress) {
    return (
      <ActionRow name={NAME} hint="Takes the seat with its balance, and retires this copy.">
        <MoveButton>Move…</MoveButton>
      </ActionRow>
    );
  }
  return (
    <ActionRow
      name={NAME}
      chip={progress ? <Chip tone="accent">Moving</Chip> : <Chip tone="warn">Unfinished</Chip>}
      hint={progress ?? 'The seat takes no work until you finish the move or abort it.'}
    >
      <Button onClick={() => ask('abortMove')}>Abort the move</Button>
      {!progress && <MoveButton>Finish…</MoveButton>}
    </ActionRow>
  );
}

export function MoveRows({ move = {} }: { move?: MoveView }) {
  return (
    <>
      <MoveState move={move} />
      {move.failure && (
        <div>
          <ReasonCallout reason={move.failure} />
        </div>
      )}
    </>
  );
}

async function setAside(): Promise<void> {
  await ask('setSeatAside');
  await refreshOverview();
  go('setup');
}

export function SetAsideButton({ kind, children }: { kind?: 'quiet'; children: string }) {
  return (
    <DialogButton
      kind={kind}
      dialog={(onClose) => (
        <Dialog
          title="Set this seat aside?"
          submit="Set it aside"
          danger
          onSubmit={setAside}
          onClose={onClose}
        >
          <p>
            It leaves the market, and set-up begins again so that you can import a backup or make a
            new seat.
          </p>
          <p className="soft">
            Nothing is deleted. Its key, balance and records stay on this computer, and set-up
            offers to bring it back.
          </p>
        </Dialog>
      )}
    >
      {children}
    </DialogButton>
  );
}
