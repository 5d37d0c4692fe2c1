import { tmpdir } from 'node:os';
import { delimiter, dirname } from 'node:path';
import { nodeRuntime } from '../common/app-files.ts';
import type { Confinement } from './host-box.ts';
import type { SandboxContext } from './sandbox.ts';
import { pick, SYSTEM_PATH } from './surroundings.ts';
import { wardenArgs } from './warden.ts';

/** What programs such as systemd-run, and any program on Windows, need in order to start. */
const SESSION_VARIABLES = ['XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS', 'SystemRoot'];
/** A launcher may hide our Node and show the system's. */
const ANY_NODE = 'if [ -x "$0" ]; then exec "$0" "$@"; else exec node "$@"; fi';

/** Runs under the operator's prefix, or with an empty one under nothing at all. */
export function underLauncher(prefix: string[], { env }: SandboxContext): Confinement {
  const node = nodeRuntime();
  const path = [dirname(node), env.PATH ?? SYSTEM_PATH].join(delimiter);
  const launched = prefix.length > 0;
  const start = launched ? [...prefix, '/bin/sh', '-c', ANY_NODE, node] : [node];
  const explain = (complaint: string) =>
    launched
      ? `The launcher ${prefix[0]} could not start a job: ${complaint}. It must pass on stdin and stdout, and show /bin/sh, the work folder and a Node, such as ${node}.`
      : `Node could not start a job: ${complaint}.`;
  return {
    // A launcher hides the seat's home.
    scratchRoot: tmpdir(),
    proxied: launched,
    ownProcesses: launched ? 3 : 1,
    plan: async (command, box, mark) => ({
      warden: {
        argv: [...start, ...wardenArgs(mark)],
        env: { PATH: path, ...pick(env, SESSION_VARIABLES) },
        cwd: box.workDir,
        explain,
      },
      argv: [...command.argv, ...(command.untrustedArgs ?? [])],
      path,
    }),
  };
}
