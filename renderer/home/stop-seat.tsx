import { Power } from 'lucide-react';
import { useState } from 'react';
import { useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useRemote } from '../state/seats.ts';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { SwitchField } from '../ui/fields.tsx';
import { count } from '../ui/format.ts';

function StopDialog({ onClose }: Closable) {
  const remote = useRemote();
  const busy = useSeat()?.busy;
  const parked = useSeat()?.status.parkedSessions;
  const [now, setNow] = useState(false);
  const stop = async () => {
    await ask('stop', { now });
    onClose();
  };
  return (
    <Dialog title="Stop the seat?" submit="Stop the seat" danger onSubmit={stop} onClose={onClose}>
      <p>
        It takes no new work, finishes what it has, and its process ends.{' '}
        {remote && `Only a command on ${remote.host} can start it again. `}
        To take a break, use Pause instead.
      </p>
      {!!parked && (
        <p>
          It keeps {count(parked, 'parked session')}, but a buyer who replies gets no answer while
          it is stopped.
        </p>
      )}
      {!!busy && (
        <SwitchField
          label={`Do not wait for ${count(busy, 'running job')}`}
          hint="A market job starts again with the seat, if its deadline allows."
          value={now}
          onChange={setNow}
        />
      )}
    </Dialog>
  );
}

export function StopButton() {
  return (
    <DialogButton icon={Power} dialog={(onClose) => <StopDialog onClose={onClose} />}>
      Stop…
    </DialogButton>
  );
}
