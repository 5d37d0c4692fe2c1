import { Play, Square } from 'lucide-react';
import { useEffect } from 'react';
import type { Runner } from '../../preload/contract.ts';
import { plainOutput } from '../missions/colour-codes.ts';
import { Following } from '../missions/logs.tsx';
import { RefusedHosts } from '../missions/refused-hosts.tsx';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { useResult } from '../state/use-result.ts';
import { Button } from '../ui/button.tsx';
import { Callout, ReasonCallout } from '../ui/status.tsx';

function Trial({ id, branch }: { id: number; branch?: string }) {
  const { data: trial, error } = useQuery('gateTrial', ['missions'], id);
  // Nobody would see its outcome.
  useEffect(() => () => void ask('stopGateTrial', id).catch(() => {}), [id]);
  if (!trial) return <ReasonCallout reason={error} />;
  const commit = branch ? `the last commit of ${branch}` : 'the commit that is checked out';
  const stop = (
    <Button icon={Square} onClick={() => ask('stopGateTrial', id)}>
      Stop
    </Button>
  );
  return (
    <>
      {trial.isRunning && (
        <Callout tone="accent" action={stop}>
          Running on a clean checkout of {commit}…
        </Callout>
      )}
      {!trial.isRunning && !trial.failure && (
        <Callout tone="good">The gate passes on {commit}.</Callout>
      )}
      <ReasonCallout reason={trial.failure} tone="warn" />
      <RefusedHosts hosts={trial.refusedHosts} />
      {trial.output && (
        <div className="card short-log">
          <Following label="The trial’s output">
            <pre className="inert code">{plainOutput(trial.output)}</pre>
          </Following>
        </div>
      )}
    </>
  );
}

/** A trial is shown only while `basis`, the fields that it depends on, is as it was. */
export function RunnerTrial(props: {
  workspace: string;
  branch?: string;
  basis: unknown;
  runner: () => Runner;
}) {
  const { workspace, branch, basis, runner } = props;
  const [id, record] = useResult<number>(() => [workspace, branch, basis]);
  const start = () =>
    record(() => ask('tryGate', { workspace, baseBranch: branch, runner: runner() }));
  return (
    <>
      <div className="row">
        <Button icon={Play} onClick={start}>
          Try the gate
        </Button>
        <span className="soft">No agent runs, and no model is paid.</span>
      </div>
      {id !== undefined && <Trial id={id} branch={branch} />}
    </>
  );
}
