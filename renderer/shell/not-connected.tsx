import { RotateCw, Unplug } from 'lucide-react';
import { ask } from '../state/bridge.ts';
import { useRemote, useSeats } from '../state/seats.ts';
import { Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Page } from '../ui/layout.tsx';
import { Loading } from '../ui/status.tsx';
import { RemoteSeatDialog } from './seat-dialogs.tsx';

/** Takes the place of every screen, since what they last showed may no longer be so. */
export function NotConnected() {
  const remote = useRemote();
  const failure = useSeats((seats) => seats?.failure);
  const name = remote?.name ?? 'this computer’s seat';
  if (!failure) return <Loading>Connecting to {name}…</Loading>;
  return (
    <Page title="Not connected">
      <section className="card headline warn" role="alert">
        <Unplug />
        <div className="stack tight grow">
          <h2>{failure.sentence}</h2>
          {failure.fix && <p>{failure.fix}</p>}
          {failure.retries && (
            <p className="soft">The window connects again by itself as soon as {name} answers.</p>
          )}
          <div className="row wrapping">
            <Button kind="primary" icon={RotateCw} onClick={() => ask('connectAgain')}>
              Try again
            </Button>
            {remote ? (
              <DialogButton
                dialog={(onClose) => <RemoteSeatDialog seat={remote} onClose={onClose} />}
              >
                Edit this seat…
              </DialogButton>
            ) : (
              <Button onClick={() => ask('openSeatHere')}>Run the seat in this window</Button>
            )}
          </div>
        </div>
      </section>
    </Page>
  );
}
