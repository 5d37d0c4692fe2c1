import { useState } from 'react';
import type { Swarm, SwarmMembership } from '../../preload/contract.ts';
import { buyerName } from '../offers/offer-words.tsx';
import { useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { shortened } from '../ui/format.ts';
import { Callout, ReasonCallout } from '../ui/status.tsx';
import { wholeNumberFrom } from '../ui/typed-values.ts';

/** With `current`, it changes the terms of a membership. */
export function JoinDialog(props: Closable & { swarm: Swarm; current?: SwarmMembership }) {
  const { swarm, current, onClose } = props;
  const { buyer } = swarm;
  const [typed, setTyped] = useState(String(current?.minutesPerDay ?? 30));
  const [note, setNote] = useState(current?.note ?? '');
  const agents = useSeat()?.agents ?? [];
  const admits = buyer.standing !== 'named';
  const plainSubmit = current ? 'Save' : 'Join';

  const join = async () => {
    const minutes = wholeNumberFrom(typed) ?? 0;
    if (minutes < 1 || minutes > 480)
      throw new Error('“Time each day” must be a whole number from 1 to 480.');
    await ask('joinSwarm', { swarm: swarm.id, minutes, note });
    onClose();
  };
  return (
    <Dialog
      title={current ? 'Change your terms' : 'Join a swarm'}
      submit={admits ? 'Join and allow this buyer' : plainSubmit}
      onSubmit={join}
      onClose={onClose}
    >
      <p>
        <bdi>
          <strong>{swarm.name}</strong>
        </bdi>{' '}
        is run by <bdi>{buyerName(buyer)}</bdi> (<code>{shortened(buyer.pubkey, 8)}</code>). Each
        task is an offer at your price.
      </p>
      {swarm.about && <p className="inert">{swarm.about}</p>}
      {admits && (
        <Callout tone="warn">
          Joining puts this buyer on your list of allowed buyers. Any offer of theirs may then run
          on this computer, in the swarm or not, with no review and without the cap on what a
          stranger may owe. Leaving takes them off the list again.
        </Callout>
      )}
      {admits &&
        agents.map(({ id, credentialWarning }) => (
          <ReasonCallout key={id} tone="warn" reason={credentialWarning} />
        ))}
      {current?.jobs.some(({ running, missed }) => running && !missed) && (
        <Callout tone="warn">
          A change costs this seat its place in the job that is running.
        </Callout>
      )}
      <TextField
        label="Time each day"
        hint="Up to 480. A day ends at midnight UTC."
        unit="minutes"
        value={typed}
        onChange={setTyped}
      />
      <TextField
        label="Note for the buyer"
        hint="Everyone on the market can read it."
        placeholder="Optional"
        lines={2}
        value={note}
        onChange={setNote}
      />
    </Dialog>
  );
}
