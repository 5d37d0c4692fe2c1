import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { Lane } from '../../preload/contract.ts';
import { go, useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { SelectField, SwitchField, TextField } from '../ui/fields.tsx';
import { optionalSats } from '../ui/typed-values.ts';
import { LANES } from './offer-words.tsx';

function PostTask({ onClose }: Closable) {
  const seat = useSeat();
  const [task, setTask] = useState('');
  const [price, setPrice] = useState(String(seat?.status.listing.rateSats || ''));
  const [lane, setLane] = useState<Lane>('v2-public');
  const [contribution, setContribution] = useState(false);

  const post = async () => {
    const sats = optionalSats(price);
    const offerId = await ask('postPracticeTask', { task, sats, lane, contribution });
    onClose();
    go('offers', offerId);
  };
  return (
    <Dialog title="Post a practice task" submit="Post the task" onSubmit={post} onClose={onClose}>
      <TextField
        label="Task"
        hint={
          seat?.scripted
            ? 'The scripted agent does not understand it. Use a real agent to have it really done.'
            : 'The practice buyer posts it, and your agent gets it word for word.'
        }
        lines={5}
        required
        value={task}
        onChange={setTask}
      />
      <TextField label="Price" unit="play sats" value={price} onChange={setPrice} />
      <SelectField label="Kind of offer" options={LANES} value={lane} onChange={setLane} />
      <SwitchField
        label="Change an existing repository"
        hint="The buyer supplies a small sample one."
        value={contribution}
        onChange={setContribution}
      />
    </Dialog>
  );
}

export function PostTaskButton() {
  return (
    <DialogButton icon={Plus} dialog={(onClose) => <PostTask onClose={onClose} />}>
      Post a task
    </DialogButton>
  );
}
