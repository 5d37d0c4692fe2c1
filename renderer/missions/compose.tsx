import { FolderOpen, Plus } from 'lucide-react';
import { useState } from 'react';
import { RunnerDialog } from '../settings/runner-dialog.tsx';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { Callout, ReasonCallout } from '../ui/status.tsx';
import { argvAsText } from '../ui/typed-values.ts';

export function Compose({ onClose }: Closable) {
  const { data, error } = useQuery('runners', ['missions']);
  const [packet, setPacket] = useState('');
  const [chosenRunner, setRunner] = useState<string>();
  const [chosenFolder, setFolder] = useState<string>();

  const runners = data?.runners.filter(({ capability }) => capability === 'build-runner') ?? [];
  const runner = runners.find(({ id }) => id === chosenRunner) ?? runners[0];
  const workspace = chosenFolder ?? runner?.workspace_allowlist[0] ?? '';

  const start = async () => {
    if (!runner) throw new Error('Add a runner first.');
    const id = await ask('compose', { runnerId: runner.id, workspace: workspace.trim(), packet });
    onClose();
    go('missions', id);
  };
  const browse = async () =>
    setFolder((await ask('pickFolder', 'Choose the repository')) ?? chosenFolder);

  return (
    <Dialog title="New mission" wide submit="Start the mission" onSubmit={start} onClose={onClose}>
      <TextField
        label="Task"
        hint="The agent gets this word for word. Its first line becomes the title."
        lines={5}
        required
        value={packet}
        onChange={setPacket}
      />
      <ReasonCallout reason={error ?? data?.problem} />
      {data && !data.problem && !runner && (
        <Callout
          tone="accent"
          action={
            <DialogButton
              icon={Plus}
              dialog={(close) => <RunnerDialog runners={data.runners} onClose={close} />}
            >
              Add a runner
            </DialogButton>
          }
        >
          A mission needs a runner: an agent, the command that checks its work, and the folders
          where it may work.
        </Callout>
      )}
      {data && runner && (
        <>
          <TextField
            label="Repository"
            hint="The mission works on its own copy of the last commit. Your files are not touched."
            required
            value={workspace}
            onChange={setFolder}
            after={
              <Button icon={FolderOpen} onClick={browse}>
                Browse…
              </Button>
            }
          />
          <SelectField
            label="Runner"
            hint={
              <>
                Its gate is <code>{argvAsText(runner.gate_command)}</code> ·{' '}
                <DialogButton
                  className="link"
                  dialog={(close) => (
                    <RunnerDialog runner={runner} runners={data.runners} onClose={close} />
                  )}
                >
                  Edit the runner
                </DialogButton>
              </>
            }
            options={Object.fromEntries(runners.map(({ id }) => [id, id]))}
            value={runner.id}
            onChange={setRunner}
          />
        </>
      )}
    </Dialog>
  );
}
