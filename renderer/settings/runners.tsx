import { Pencil, Plus, Trash2, Workflow } from 'lucide-react';
import type { Runner } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { Facts } from '../ui/layout.tsx';
import { Empty, Loaded, ReasonCallout } from '../ui/status.tsx';
import { argvAsText } from '../ui/typed-values.ts';
import { Group } from './group.tsx';
import { RunnerDialog } from './runner-dialog.tsx';
import { gateLineOf } from './runner-form.ts';
import { NumberSetting } from './setting-fields.tsx';

function RunnerRow({ runner, runners }: { runner: Runner; runners: Runner[] }) {
  const { id, agent, command, setup, workspace_allowlist } = runner;
  const remove = () =>
    ask(
      'saveRunners',
      runners.filter((other) => other !== runner),
    );
  return (
    <div className="stack tight">
      <div className="row">
        <strong className="grow">{id}</strong>
        <DialogButton
          kind="quiet"
          icon={Pencil}
          label={`Edit ${id}`}
          dialog={(onClose) => <RunnerDialog runner={runner} runners={runners} onClose={onClose} />}
        />
        <DialogButton
          kind="quiet"
          icon={Trash2}
          label={`Remove ${id}`}
          dialog={(onClose) => (
            <Dialog
              title={`Remove ${id}?`}
              submit="Remove"
              danger
              onSubmit={remove}
              onClose={onClose}
            >
              <p>Its missions are kept.</p>
            </Dialog>
          )}
        />
      </div>
      <Facts
        facts={{
          Agent: agent,
          Command: command && <code>{argvAsText(command)}</code>,
          Setup: setup && <code>{setup}</code>,
          Gate: <code>{gateLineOf(runner)}</code>,
          Folders: workspace_allowlist.join(', '),
        }}
      />
    </div>
  );
}

export function RunnersSection() {
  return (
    <>
      <Loaded query={useQuery('runners', ['missions'])}>
        {({ runners, problem }) =>
          // Saving over a file that could not be read would lose the runners in it.
          problem ? (
            <ReasonCallout reason={problem} />
          ) : (
            <Group
              title="Runners"
              actions={
                <DialogButton
                  icon={Plus}
                  dialog={(onClose) => <RunnerDialog runners={runners} onClose={onClose} />}
                >
                  Add a runner
                </DialogButton>
              }
            >
              {runners.length === 0 && (
                <Empty icon={Workflow} title="No runners yet">
                  A runner does missions on your own repositories. It is an agent, the command that
                  checks its work, and the folders where it may work.
                </Empty>
              )}
              {runners.map((runner) => (
                <RunnerRow key={runner.id} runner={runner} runners={runners} />
              ))}
            </Group>
          )
        }
      </Loaded>
      <Group title="What missions leave behind">
        <NumberSetting
          path="missions.retention_days"
          label="Keep logs and checkouts for"
          unit="days"
        />
        <NumberSetting path="missions.disk_budget_mb" label="Use at most" unit="MB" />
      </Group>
    </>
  );
}
