import { useState } from 'react';
import type { MissionDetail } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { count } from '../ui/format.ts';
import { setComments, useComments } from './comments.ts';

export function FollowUp({ mission: { id }, onClose }: Closable & { mission: MissionDetail }) {
  const [packet, setPacket] = useState('');
  const comments = useComments(id).filter(({ text }) => text.trim());
  const send = async () => {
    const next = await ask('followUp', { id, packet, comments });
    setComments(id, []);
    onClose();
    go('missions', next);
  };
  return (
    <Dialog title="Follow up" wide submit="Send it to the agent" onSubmit={send} onClose={onClose}>
      <TextField
        label="What should change?"
        hint="The agent goes on from this result, in the same conversation, on the branch as it is now."
        lines={4}
        required={comments.length === 0}
        value={packet}
        onChange={setPacket}
      />
      {comments.length === 0 ? (
        <p className="soft">You can also comment on lines, in the Diff tab.</p>
      ) : (
        <>
          <h3>With {count(comments.length, 'comment')} from the diff</h3>
          <ul className="bullets">
            {comments.map(({ path, line, text }, index) => (
              <li key={index}>
                <code>
                  {path}:{line}
                </code>{' '}
                {text}
              </li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
