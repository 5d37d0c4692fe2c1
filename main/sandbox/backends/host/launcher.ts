import { tmpdir } from 'node:os';
import { delimiter } from 'node:path';
import { nodeRuntime } from '../../../platform/app-files.ts';
import type { Confinement } from './host-box.ts';
import type { SandboxContext } from '../../sandbox.ts';
import { pick } from '../../job-environment.ts';
import { findOnPath } from '../../programs.ts';
import { onOwnNode, toolsFor } from '../../visible-files.ts';
import { supervisorArgs } from '../../supervisor/supervisor.ts';

/** What programs such as systemd-run need in order to start. */
const SESSION_VARIABLES = ['XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS'];
/** A launcher may hide our Node and show the system's. */
const ANY_NODE = 'if [ -x "$0" ]; then exec "$0" "$@"; else exec node "$@"; fi';

export function unconfined(context: SandboxContext): Confinement {
  return {
    // A launcher hides the seat's home.
    scratchRoot: tmpdir(),
    proxied: false,
    forwardsLoopback: false,
    ownProcesses: 0,
    async plan(command) {
      const tools = await toolsFor(command, context);
      const path = [...tools.path, context.env.PATH ?? ''].filter(Boolean).join(delimiter);
      const [program = '', ...args] = command.argv;
      const found = command.trusted && findOnPath(program, path);
      const start = found
        ? onOwnNode(program === 'node' ? nodeRuntime() : found, tools)
        : [program];
      const argv = [...start, ...args, ...(command.untrustedArgs ?? [])];
      return { argv, path, variables: tools.variables };
    },
  };
}

/** The same surroundings, with a supervisor under the operator's prefix. */
export function underLauncher(prefix: string[], context: SandboxContext): Confinement {
  const node = nodeRuntime();
  const plain = unconfined(context);
  const explain = (complaint: string) =>
    `The launcher ${prefix[0]} could not start a job: ${complaint}. It must pass on stdin and stdout, and show /bin/sh, the work folder and a Node, such as ${node}.`;
  return {
    ...plain,
    proxied: true,
    ownProcesses: 3,
    async plan(command, box, mark, ports) {
      const launch = await plain.plan(command, box, mark, ports);
      const argv = [...prefix, '/bin/sh', '-c', ANY_NODE, node, ...supervisorArgs(mark)];
      const env = { PATH: launch.path, ...pick(context.env, SESSION_VARIABLES) };
      return { ...launch, supervisor: { argv, env, cwd: box.workDir, explain } };
    },
  };
}
