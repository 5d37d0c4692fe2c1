import { useState } from 'react';
import type { OutputOf } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { argvFrom } from '../ui/typed-values.ts';

export function ModelKeyDialog({
  agent,
  onClose,
}: Closable & { agent: OutputOf<'findAgents'>[number] }) {
  const [typed, setTyped] = useState('');
  const save = async (key?: string) => {
    await ask('setModelKey', { agentId: agent.id, key });
    onClose();
  };
  return (
    <Dialog
      title={`Model key for ${agent.label}`}
      submit="Save the key"
      buttons={agent.hasKey && <Button onClick={() => save()}>Remove the saved key</Button>}
      onSubmit={() => save(typed)}
      onClose={onClose}
    >
      <p className="soft">{agent.signIn}</p>
      <TextField
        label="API key"
        hint="It stays on this computer, and is never shown again."
        type="password"
        required
        value={typed}
        onChange={setTyped}
      />
    </Dialog>
  );
}

export function OwnAgentDialog({ listed, onClose }: Closable & { listed: string[] }) {
  const [name, setName] = useState('');
  const [command, setCommand] = useState('');
  const add = async () => {
    const id = name.trim().toLowerCase();
    await ask('saveSettings', {
      agents: { [id]: { argv: argvFrom(command) } },
      seller: { agents: [...new Set([...listed, id])] },
    });
    onClose();
    void ask('probeAgents');
  };
  return (
    <Dialog title="Add your own agent" submit="Add the agent" onSubmit={add} onClose={onClose}>
      <TextField
        label="Name"
        hint="Buyers see it. An existing name replaces that agent’s command."
        required
        value={name}
        onChange={setName}
      />
      <TextField
        label="Command"
        hint="Any program that speaks the Agent Client Protocol on its standard input and output."
        code
        required
        value={command}
        onChange={setCommand}
      />
    </Dialog>
  );
}
