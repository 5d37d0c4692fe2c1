import { isDeepStrictEqual } from 'node:util';
import { Problem, problemFrom } from '../platform/problem.ts';
import { createSandbox } from '../sandbox/create-sandbox.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';

/**
 * Whether jobs are confined, shown by a real launch. It throws where a sandbox was asked for and
 * does not hold, unless it is the operator's own launcher and they have accepted that.
 */
export async function proveContainment(sandbox: Sandbox, riskAccepted: boolean): Promise<boolean> {
  if (sandbox.mode === 'none') return false;
  const { confined, reason } = await sandbox.selfTest();
  if (confined || (riskAccepted && sandbox.mode === 'launcher')) return confined;
  throw problemFrom(reason);
}

/** Where no sandbox holds, practice goes on with its scripted agent alone. */
export async function practiceFallback(
  configured: Sandbox,
  parts: Parameters<typeof createSandbox>[0],
  scriptedAgent: string[],
) {
  const { confined, reason } = await configured.selfTest();
  if (confined) return undefined;
  const config = parts.config();
  const unconfined = { ...config, sandbox: { ...config.sandbox, mode: 'none' as const } };
  return {
    reason,
    sandbox: onlyFor(scriptedAgent, createSandbox({ ...parts, config: () => unconfined })),
  };
}

function onlyFor(argv: string[], unconfined: Sandbox): Sandbox {
  return {
    ...unconfined,
    async open(spec) {
      const box = await unconfined.open(spec);
      return {
        workDir: box.workDir,
        endJobProcesses: () => box.endJobProcesses(),
        close: () => box.close(),
        spawn(command) {
          if (isDeepStrictEqual(command.argv, argv)) return box.spawn(command);
          const sentence =
            'No sandbox works on this computer, so only the scripted practice agent may run.';
          return Promise.reject(
            new Problem('no_sandbox', sentence, { fix: 'The doctor says how to get one.' }),
          );
        },
      };
    },
  };
}
