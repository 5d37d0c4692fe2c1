import { useState } from 'react';
import type { FoundAgent, InputOf } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { argvFrom } from '../ui/typed-values.ts';

interface KeyProps {
  title: string;
  about: string;
  isSaved: boolean;
  /** No key removes the saved one. */
  save: (key?: string) => Promise<unknown>;
}

export function KeyDialog({ title, about, isSaved, save, onClose }: Closable & KeyProps) {
  const [typed, setTyped] = useState('');
  const finish = (key?: string) => save(key).then(onClose);
  return (
    <Dialog
      title={title}
      submit="Save the key"
      buttons={isSaved && <Button onClick={() => finish()}>Remove the saved key</Button>}
      onSubmit={() => finish(typed)}
      onClose={onClose}
    >
      <p className="soft">{about}</p>
      <TextField
        label="API key"
        hint="It is kept with the seat, and never shown again."
        type="password"
        required
        value={typed}
        onChange={setTyped}
      />
    </Dialog>
  );
}

export function AddAgentDialog(props: Closable & { listed: string[]; found: FoundAgent[] }) {
  const { listed, found, onClose } = props;
  const [name, setName] = useState('');
  const [preset, setPreset] = useState('');
  const [command, setCommand] = useState('');
  const presets = found.filter((agent) => agent.id === agent.preset);
  const add = async () => {
    const id = name.trim().toLowerCase();
    // A second copy of a preset is not used until it has a model of its own.
    const patch: InputOf<'saveSettings'> = preset
      ? { agents: { [id]: { preset, argv: null } } }
      : {
          agents: { [id]: { preset: null, argv: argvFrom(command) } },
          seller: { agents: [...new Set([...listed, id])] },
        };
    await ask('saveSettings', patch);
    onClose();
    if (!preset) void ask('probeAgents');
  };
  return (
    <Dialog title="Add an agent" submit="Add the agent" onSubmit={add} onClose={onClose}>
      <TextField
        label="Name"
        hint="Buyers see it. An existing name replaces that agent’s program."
        required
        value={name}
        onChange={setName}
      />
      <SelectField
        label="Program"
        hint="One program can be listed twice, with a cheap and a strong model."
        options={{
          '': 'A command of my own',
          ...Object.fromEntries(presets.map(({ id, label }) => [id, label])),
        }}
        value={preset}
        onChange={setPreset}
      />
      {!preset && (
        <TextField
          label="Command"
          hint="Any program that speaks the Agent Client Protocol on its standard input and output."
          code
          required
          value={command}
          onChange={setCommand}
        />
      )}
    </Dialog>
  );
}
