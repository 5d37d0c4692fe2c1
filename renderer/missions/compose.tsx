import { FolderOpen, Plus } from 'lucide-react';
import { useState } from 'react';
import type { MissionDetail, RepositoryView, Runner } from '../../preload/contract.ts';
import { RunnerDialog } from '../settings/runner-dialog.tsx';
import { gateLineOf } from '../settings/runner-form.ts';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { SelectField, SwitchField, TextField } from '../ui/fields.tsx';
import { count } from '../ui/format.ts';
import { Callout, ReasonCallout } from '../ui/status.tsx';
import { useAgentChoices, useRepository } from './use-repository.ts';

const ATTEMPTS = { 1: 'One', 2: 'Two', 3: 'Three', 4: 'Four' };

interface Choices {
  runnerId?: string;
  baseBranch?: string;
  includeUncommitted: boolean;
  agents: string[];
  attempts: string;
}

interface Choosing {
  choices: Choices;
  choose: (changed: Partial<Choices>) => void;
}

/** The choices that hold for this repository, whatever was chosen for another. */
function requestFor(repository: RepositoryView, choices: Choices) {
  const { path, branch, branches, runnerIds, uncommitted } = repository;
  const baseBranch = branches.find((name) => name === choices.baseBranch) ?? branch;
  const hasUncommitted = baseBranch === branch && uncommitted.total > 0;
  return {
    workspace: path,
    runnerId: runnerIds.find((id) => id === choices.runnerId) ?? runnerIds[0],
    baseBranch,
    includeUncommitted: hasUncommitted && choices.includeUncommitted,
  };
}

function Start({ repository, choices, choose }: Choosing & { repository: RepositoryView }) {
  const { branch, branches, uncommitted } = repository;
  const { baseBranch, includeUncommitted } = requestFor(repository, choices);
  const names =
    uncommitted.first.join(', ') + (uncommitted.total > uncommitted.first.length ? ', …' : '');
  return (
    <>
      <SelectField<string>
        label="Base branch"
        options={{
          ...(!branch && { '': 'The commit that is checked out' }),
          ...Object.fromEntries(branches.map((name) => [name, name])),
        }}
        value={baseBranch ?? ''}
        onChange={(name) => choose({ baseBranch: name })}
      />
      {baseBranch === branch && uncommitted.total > 0 && (
        <Callout tone={includeUncommitted ? 'neutral' : 'warn'}>
          <SwitchField
            label={`Include ${count(uncommitted.total, 'uncommitted change')}`}
            hint={`${names}. ${includeUncommitted ? 'The result will hold these edits too.' : 'The agent will not see these edits.'}`}
            value={includeUncommitted}
            onChange={(value) => choose({ includeUncommitted: value })}
          />
        </Callout>
      )}
    </>
  );
}

function Who(props: Choosing & { repository: RepositoryView; runners: Runner[] }) {
  const { repository, runners, choices, choose } = props;
  const { runnerId: chosenId, workspace, baseBranch } = requestFor(repository, choices);
  const runner = runners.find(({ id }) => id === chosenId);
  const start = { workspace, baseBranch };
  const add = (close: () => void) => (
    <RunnerDialog start={start} runners={runners} onClose={close} />
  );
  if (!runner) {
    return (
      <Callout
        tone="accent"
        action={
          <DialogButton icon={Plus} dialog={add}>
            Add this repository
          </DialogButton>
        }
      >
        No runner may work here yet. A runner is an agent and the command that checks its work.
      </Callout>
    );
  }
  return (
    <SelectField
      label="Runner"
      hint={
        <>
          Its gate is <code>{gateLineOf(runner)}</code> ·{' '}
          <DialogButton
            className="link"
            dialog={(close) => (
              <RunnerDialog runner={runner} start={start} runners={runners} onClose={close} />
            )}
          >
            Edit the runner
          </DialogButton>{' '}
          ·{' '}
          <DialogButton className="link" dialog={add}>
            Add another
          </DialogButton>
        </>
      }
      options={Object.fromEntries(repository.runnerIds.map((id) => [id, id]))}
      value={runner.id}
      onChange={(runnerId) => choose({ runnerId })}
    />
  );
}

function Several({ choices: { agents, attempts }, choose }: Choosing) {
  const [startsOpen] = useState(agents.length > 0);
  return (
    <details className="fold" open={startsOpen}>
      <summary>Other agents, or several attempts to compare</summary>
      <div className="stack">
        <p className="soft">With none switched on, the runner’s own agent does the work.</p>
        {Object.entries(useAgentChoices()).map(([id, label]) => (
          <SwitchField
            key={id}
            label={label}
            value={agents.includes(id)}
            onChange={(isOn) =>
              choose({ agents: isOn ? [...agents, id] : agents.filter((other) => other !== id) })
            }
          />
        ))}
        <SelectField<string>
          label="Attempts by each"
          hint="Each attempt is a mission, and its model is paid."
          options={ATTEMPTS}
          value={attempts}
          onChange={(chosen) => choose({ attempts: chosen })}
        />
      </div>
    </details>
  );
}

/** `like` is an earlier mission whose request is edited and run again. */
export function Compose({ like, onClose }: Closable & { like?: MissionDetail }) {
  const { data, error } = useQuery('runners', ['missions', 'settings']);
  const recent = useQuery('recentRepositories', []).data ?? [];
  const [packet, setPacket] = useState(like?.task ?? '');
  const [typedFolder, setFolder] = useState(like?.workspace);
  const [choices, setChoices] = useState<Choices>({
    runnerId: like?.head.runner_id,
    baseBranch: like?.targetBranch,
    includeUncommitted: like?.includeUncommitted ?? false,
    agents: like?.chosenAgent ? [like.chosenAgent] : [],
    attempts: '1',
  });
  const choosing = {
    choices,
    choose: (changed: Partial<Choices>) => setChoices({ ...choices, ...changed }),
  };
  const folder = typedFolder ?? recent[0] ?? '';
  const { data: repository, error: notARepository } = useRepository(folder, {
    runners: data?.runners,
  });
  const others = recent.filter((path) => path !== (repository?.path ?? folder));

  const start = async () => {
    const { runnerId, ...request } = requestFor(await ask('inspectRepository', folder), choices);
    if (!runnerId) throw new Error('No runner may work in this repository. Add it first.');
    const { agents, attempts } = choices;
    const id = await ask('compose', {
      ...request,
      runnerId,
      packet,
      agents,
      attempts: Number(attempts),
    });
    onClose();
    go('missions', id);
  };
  const browse = async () =>
    setFolder((await ask('pickFolder', 'Choose the repository')) ?? typedFolder);

  return (
    <Dialog
      title={like ? 'Edit and run again' : 'New mission'}
      wide
      submit="Start the mission"
      onSubmit={start}
      onClose={onClose}
    >
      <TextField
        label="Task"
        hint="The agent gets this word for word. Its first line becomes the title."
        lines={5}
        required
        value={packet}
        onChange={setPacket}
      />
      <ReasonCallout reason={error ?? data?.problem} />
      <TextField
        label="Repository"
        hint="The mission works on its own copy. Your files are not touched."
        placeholder="~/code/project"
        required
        value={folder}
        onChange={setFolder}
        after={
          <Button icon={FolderOpen} onClick={browse}>
            Browse…
          </Button>
        }
      />
      {others.length > 0 && (
        <p className="row wrapping soft">
          Recent:
          {others.map((path) => (
            <button
              key={path}
              type="button"
              className="link"
              title={path}
              onClick={() => setFolder(path)}
            >
              {path.split(/[/\\]/).at(-1)}
            </button>
          ))}
        </p>
      )}
      <ReasonCallout reason={notARepository} tone="warn" />
      {repository && data && (
        <>
          <Start repository={repository} {...choosing} />
          <Who repository={repository} runners={data.runners} {...choosing} />
          <Several {...choosing} />
        </>
      )}
    </Dialog>
  );
}
