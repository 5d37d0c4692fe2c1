import { FolderOpen } from 'lucide-react';
import { useState } from 'react';
import type { Runner } from '../../preload/contract.ts';
import { useAgentChoices, useRepository } from '../missions/use-repository.ts';
import { ask, reasonOf } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { Callout } from '../ui/status.tsx';
import { linesFrom } from '../ui/typed-values.ts';
import { runnerFrom, textsOf } from './runner-form.ts';
import { RunnerTrial } from './runner-trial.tsx';

/** Where a mission that is being composed would start. */
type Start = { workspace: string; baseBranch?: string };

/** Edits `runner`, or adds one to `runners`. The suggestion and the trial are for `start`, if given. */
export function RunnerDialog(
  props: Closable & { runner?: Runner; runners: Runner[]; start?: Start },
) {
  const { runner, runners, start, onClose } = props;
  const folder = runner ? undefined : start?.workspace;
  const agents = useAgentChoices();
  const [typed, setTyped] = useState({
    ...textsOf(runner),
    ...(folder && {
      id: folder.split(/[/\\]/).at(-1) ?? '',
      folders: folder,
      agent: Object.keys(agents)[0] ?? '',
    }),
  });
  const { workspace = linesFrom(typed.folders).at(-1) ?? '', baseBranch } = start ?? {};
  const repository = useRepository(workspace, { baseBranch }).data;
  const suggestion = typed.gate.trim() ? undefined : repository?.suggestion;
  const field = (name: keyof typeof typed) => ({
    value: typed[name],
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });

  const addFolder = async () => {
    const picked = await ask('pickFolder', 'Choose a folder for this runner');
    if (picked) field('folders').onChange([...linesFrom(typed.folders), picked].join('\n'));
  };
  const save = async () => {
    const edited = runnerFrom(typed, runner);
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
        options={{ '': 'A command', ...agents }}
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
        label="Allowed folders"
        hint="One on each line. Repositories inside them are allowed too."
        code
        lines={2}
        after={
          <Button icon={FolderOpen} onClick={addFolder}>
            Add…
          </Button>
        }
        {...field('folders')}
      />
      {suggestion && (
        <Callout
          tone="accent"
          action={
            <Button
              onClick={() =>
                setTyped({
                  ...typed,
                  setup: typed.setup || (suggestion.setup ?? ''),
                  gate: suggestion.gate,
                })
              }
            >
              Use the suggestion
            </Button>
          }
        >
          From {suggestion.from.join(' and ')}:{' '}
          {suggestion.setup && (
            <>
              <code>{suggestion.setup}</code>, then{' '}
            </>
          )}
          <code>{suggestion.gate}</code>
        </Callout>
      )}
      <TextField
        label="Setup"
        hint="A shell line that installs what the tests need. It runs before the agent, and again before the check."
        code
        lines={typed.setup.includes('\n') ? 3 : undefined}
        {...field('setup')}
      />
      <TextField
        label="Gate"
        hint="A shell line that must exit with 0. It runs in the sandbox, on a clean checkout of the result."
        code
        lines={typed.gate.includes('\n') ? 3 : undefined}
        {...field('gate')}
      />
      {repository && typed.gate.trim() && (
        <RunnerTrial
          workspace={repository.path}
          branch={baseBranch ?? repository.branch}
          basis={[typed.setup, typed.gate, typed.env, typed.copyFiles]}
          runner={() => runnerFrom(typed, runner)}
        />
      )}
      <details className="fold">
        <summary>Variables, ignored files and limits</summary>
        <div className="stack">
          <TextField
            label="Variables"
            hint="NAME=value on each line. The agent can read them."
            code
            lines={2}
            {...field('env')}
          />
          <TextField
            label="Ignored files to copy in"
            hint="One path on each line, such as .env.test. The agent can read them, and the result never holds them."
            code
            lines={2}
            {...field('copyFiles')}
          />
          <TextField
            label="Repairs"
            hint="How often a red gate goes back to the agent."
            unit="times"
            {...field('repairs')}
          />
          <TextField
            label="Time limit"
            hint="Each turn and each command gets it in full."
            unit="seconds"
            {...field('timeout')}
          />
        </div>
      </details>
    </Dialog>
  );
}
