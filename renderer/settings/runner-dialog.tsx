import { FolderOpen } from 'lucide-react';
import { useState } from 'react';
import type { Runner } from '../../preload/contract.ts';
import { useSeat } from '../state/app.ts';
import { ask, reasonOf } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { argvAsText, argvFrom, linesFrom, requireWhole } from '../ui/typed-values.ts';

/** Edits `runner`, or adds one to `runners`. */
export function RunnerDialog({
  runner,
  runners,
  onClose,
}: Closable & { runner?: Runner; runners: Runner[] }) {
  const found = useQuery('findAgents', []).data?.filter(({ program }) => program) ?? [];
  // The seat's own agent may be a command that no search finds.
  const agents = [
    ...(useSeat()?.agents ?? []).map(({ id }) => ({ id, label: `The seat’s agent: ${id}` })),
    ...found,
  ];
  const [typed, setTyped] = useState({
    id: runner?.id ?? '',
    agent: runner?.agent ?? '',
    command: argvAsText(runner?.command ?? []),
    gate: argvAsText(runner?.gate_command ?? []),
    folders: runner?.workspace_allowlist.join('\n') ?? '',
    timeout: String(runner?.timeout_secs ?? 1800),
  });
  const field = (name: keyof typeof typed) => ({
    value: typed[name],
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });

  const addFolder = async () => {
    const folder = await ask('pickFolder', 'Choose a folder for this runner');
    if (folder) field('folders').onChange([...linesFrom(typed.folders), folder].join('\n'));
  };
  const save = async () => {
    const edited: Runner = {
      id: typed.id.trim(),
      capability: runner?.capability ?? 'build-runner',
      ...(typed.agent ? { agent: typed.agent } : { command: argvFrom(typed.command) }),
      gate_command: argvFrom(typed.gate),
      workspace_allowlist: linesFrom(typed.folders),
      timeout_secs: requireWhole(typed.timeout, 'The time limit'),
    };
    await ask(
      'saveRunners',
      runner
        ? runners.map((other) => (other.id === runner.id ? edited : other))
        : [...runners, edited],
    ).catch((error: unknown) => {
      const reason = reasonOf(error);
      if (reason.code !== 'bad_runners') throw error;
      // Nothing was written, so the file is not what needs correcting.
      throw new Error(reason.sentence.replace(/^runners\.toml: /, 'Not saved: '));
    });
    onClose();
  };

  return (
    <Dialog
      title={runner ? `Edit ${runner.id}` : 'Add a runner'}
      wide
      submit="Save the runner"
      onSubmit={save}
      onClose={onClose}
    >
      <TextField label="Name" required {...field('id')} />
      <SelectField<string>
        label="The work is done by"
        options={{
          '': 'A command',
          ...Object.fromEntries(agents.map(({ id, label }) => [id, label])),
        }}
        {...field('agent')}
      />
      {!typed.agent && (
        <TextField
          label="Command"
          hint="{packet_file} stands for a file that holds the task. No shell is used."
          code
          required
          {...field('command')}
        />
      )}
      <TextField
        label="Gate"
        hint="It runs after the agent, in the sandbox, and must exit with 0."
        placeholder="npm test"
        code
        {...field('gate')}
      />
      <TextField
        label="Allowed folders"
        hint="One full path on each line. Repositories inside them are allowed too."
        code
        lines={2}
        after={
          <Button icon={FolderOpen} onClick={addFolder}>
            Add…
          </Button>
        }
        {...field('folders')}
      />
      <TextField
        label="Time limit"
        hint="The agent and the gate each get it in full."
        unit="seconds"
        {...field('timeout')}
      />
    </Dialog>
  );
}
