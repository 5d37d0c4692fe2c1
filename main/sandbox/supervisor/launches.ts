// The two ways to start a command: through a supervisor in its sandbox, or as the app's own child.
import { constants } from 'node:os';
import { type Duplex, PassThrough } from 'node:stream';
import { oneLine } from '../../platform/text.ts';
import { Child } from './child.ts';
import { type Launched, within } from '../job-process.ts';
import { preparePipes } from './pipes.ts';
import type { Ending } from '../sandbox.ts';
import { endOnCrash, cancelEndOnCrash } from './orphan-cleaner.ts';
import type { Supervisor } from './supervisor.ts';
import type { Outcome, PortRequest, RunRequest } from './supervisor-calls.ts';

const LONGEST_EXIT_MS = 5000;

export interface Port extends PortRequest {
  serve: (connection: Duplex) => void;
}

type Request = Omit<RunRequest, 'ports'>;

function endingOf(outcome: Outcome): Ending {
  if ('code' in outcome && Number.isInteger(outcome.code)) {
    return { cause: 'exit', code: outcome.code };
  }
  if ('signal' in outcome && Object.hasOwn(constants.signals, outcome.signal)) {
    // The kernel sends this one for a file that would be larger than the disk limit.
    if (outcome.signal === 'SIGXFSZ') return { cause: 'limit', limit: 'disk_mb' };
    return { cause: 'signal', signal: outcome.signal };
  }
  return { cause: 'launch_failed', sentence: oneLine((outcome as { failure: string }).failure) };
}

/** A command's ports, which serve nobody once it has ended. */
function servePorts(ports: Port[]) {
  const connections = new Set<Duplex>();
  let closed = false;
  return {
    requests: ports.map(({ variables, at }) => ({ variables, at })),
    serve(this: void, index: number, connection: Duplex) {
      if (closed) return void connection.destroy();
      connections.add(connection.once('close', () => connections.delete(connection)));
      ports[index]?.serve(connection);
    },
    close() {
      closed = true;
      for (const connection of connections) connection.destroy();
    },
  };
}

/** `sweep` ends all that the command started, without relying on its supervisor. */
export function launchThrough(
  supervisor: Supervisor,
  request: Request,
  ports: Port[],
  sweep: () => Promise<void>,
): Launched {
  const open = servePorts(ports);
  const names = ports.map((_, index) => `${request.id}/${index}`);
  for (const [index, name] of names.entries()) {
    supervisor.ports.set(name, (connection) => open.serve(index, connection));
  }
  const stdio = supervisor.link.open(`${request.id}/stdio`);
  const stderr = supervisor.link.open(`${request.id}/stderr`);
  const supervisorLost = async (): Promise<Ending> =>
    (await within(LONGEST_EXIT_MS, supervisor.gone)) ?? { cause: 'signal', signal: 'SIGHUP' };
  return {
    stdin: stdio,
    stdout: stdio,
    stderr,
    ending: supervisor
      .call('run', { ...request, ports: open.requests })
      .then(endingOf)
      .catch(supervisorLost),
    view: (variables) => supervisor.call('view', { id: request.id, variables }),
    sweep() {
      for (const name of names) supervisor.ports.delete(name);
      open.close();
      return sweep();
    },
  };
}

/** `afterwards` learns whether every process could be ended. */
export function launchDirectly(
  request: Request,
  ports: Port[],
  afterwards: (allGone: boolean) => void,
): Launched & Pick<Child, 'processes'> {
  const open = servePorts(ports);
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const onSpawn = (pid: number) => {
    endOnCrash(request.id, pid);
    setImmediate(preparePipes);
  };
  endOnCrash(request.id);
  const child = new Child(
    { ...request, ports: open.requests },
    { stdin, stdout, stderr, serve: open.serve, onSpawn },
  );
  return {
    stdin,
    stdout,
    stderr,
    processes: child.processes,
    ending: child.outcome.then(endingOf),
    view: async (variables) => child.view(variables),
    async sweep() {
      open.close();
      afterwards(await child.end().catch(() => false));
      cancelEndOnCrash(request.id);
    },
  };
}
