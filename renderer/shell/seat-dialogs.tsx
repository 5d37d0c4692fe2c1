import { Laptop, Plus, Server } from 'lucide-react';
import { useState } from 'react';
import type { OutputOf } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { useRemote, useSeats } from '../state/seats.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { Chip } from '../ui/status.tsx';

type SavedSeat = OutputOf<'seats'>['saved'][number];

const THIS_COMPUTER = { id: 'local', name: 'This computer' };

export function RemoteSeatDialog({ seat, onClose }: Closable & { seat?: SavedSeat }) {
  const [typed, setTyped] = useState({ name: '', host: '', ...seat });
  const field = (name: 'name' | 'host' | 'home' | 'program') => ({
    value: typed[name] ?? '',
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });
  return (
    <Dialog
      title="A seat on another computer"
      submit="Save and connect"
      onSubmit={() => ask('saveSeat', typed)}
      onClose={onClose}
    >
      <p className="soft">
        The window uses your own ssh, which must log in there without a password. The seat must be
        running, as with <code>boxseat seller</code>.
      </p>
      <TextField
        label="Host"
        hint="As you give it to ssh, or a name from your ssh config."
        placeholder="me@example.com or me@example.com:2222"
        required
        {...field('host')}
      />
      <TextField label="Name" placeholder="The host, if blank" {...field('name')} />
      <TextField label="Seat’s folder there" placeholder="~/.boxseat" code {...field('home')} />
      <TextField
        label="Path of boxseat there"
        placeholder="boxseat, from the PATH"
        code
        {...field('program')}
      />
    </Dialog>
  );
}

function SeatRow({ seat }: { seat?: SavedSeat }) {
  const { id, name } = seat ?? THIS_COMPUTER;
  const shown = useRemote()?.id === seat?.id;
  return (
    <li className="row" aria-label={name}>
      {seat ? <Server /> : <Laptop />}
      <span className="grow clipped">
        <strong>{name}</strong> {seat?.host !== name && <span className="soft">{seat?.host}</span>}
      </span>
      {seat && (
        <>
          <Button kind="quiet" onClick={() => ask('forgetSeat', id)}>
            Forget
          </Button>
          <DialogButton
            kind="quiet"
            dialog={(onClose) => <RemoteSeatDialog seat={seat} onClose={onClose} />}
          >
            Edit…
          </DialogButton>
        </>
      )}
      {shown ? (
        <Chip tone="accent">Shown</Chip>
      ) : (
        <Button onClick={() => ask('showSeat', id)}>Show</Button>
      )}
    </li>
  );
}

function SeatsDialog({ onClose }: Closable) {
  const saved = useSeats((seats) => seats?.saved);
  const add = (
    <DialogButton icon={Plus} dialog={(close) => <RemoteSeatDialog onClose={close} />}>
      Add a seat on another computer
    </DialogButton>
  );
  return (
    <Dialog title="Seats" buttons={add} onClose={onClose}>
      <p className="soft">The window shows one seat at a time. The others go on as they are.</p>
      <ul className="card rows">
        <SeatRow />
        {saved?.map((seat) => (
          <SeatRow key={seat.id} seat={seat} />
        ))}
      </ul>
    </Dialog>
  );
}

/** Says which seat is shown, and leads to the others. */
export function SeatSwitch() {
  const remote = useRemote();
  const { name } = remote ?? THIS_COMPUTER;
  return (
    <DialogButton
      className={`button plain seat-switch${remote ? ' remote' : ''}`}
      icon={remote ? Server : Laptop}
      label={`Seat: ${name}`}
      dialog={(onClose) => <SeatsDialog onClose={onClose} />}
    >
      <span className="clipped">{name}</span>
    </DialogButton>
  );
}
