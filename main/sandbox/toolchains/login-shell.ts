import { linesOf } from '../../platform/lines.ts';
import { runProgram } from '../../platform/process.ts';

const TIMEOUT_MS = 10_000;
const LONGEST_LINE_BYTES = 64 * 1024;
const END = 'BOXSEAT_END_OF_VARIABLES';
/** Only what says where toolchains are. A profile also exports tokens, and those are never kept. */
const LOCATION_VARIABLES = `PATH CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN GOPATH JAVA_HOME
  PYENV_VERSION PNPM_HOME BUN_INSTALL UV_PYTHON_INSTALL_DIR XDG_DATA_HOME XDG_CONFIG_HOME
  MISE_DATA_DIR MISE_CONFIG_DIR`.split(/\s+/);

export type Locations = Record<string, string | undefined>;

export function locationsIn(env: NodeJS.ProcessEnv): Locations {
  return Object.fromEntries(
    LOCATION_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]]] : [])),
  );
}

const answers = new WeakMap<NodeJS.ProcessEnv, Promise<Locations | undefined>>();

/** Undefined if there is no shell, or it gave no answer in time. It is asked once, unless `again`. */
export function askLoginShell(
  env: NodeJS.ProcessEnv,
  { again = false, timeoutMs = TIMEOUT_MS } = {},
): Promise<Locations | undefined> {
  const answer = (!again && answers.get(env)) || ask(env, timeoutMs);
  answers.set(env, answer);
  return answer;
}

/** `env` prints variables the same way under every shell, whatever the profile prints around it. */
async function ask(env: NodeJS.ProcessEnv, timeoutMs: number): Promise<Locations | undefined> {
  if (!env.SHELL) return undefined;
  const shell = runProgram(env.SHELL, ['-ilc', `echo; /usr/bin/env; echo ${END}`], {
    env,
    cwd: env.HOME,
    stdin: 'ignore',
    stderr: 'ignore',
    buffer: false,
    reject: false,
    // In a session of its own, or an interactive shell would take over the seat's terminal.
    detached: true,
  });
  // A profile may leave a daemon that holds the pipe open, so the pipe's end is not waited for.
  const timer = setTimeout(() => shell.stdout.destroy(), timeoutMs);
  const printed: NodeJS.ProcessEnv = {};
  try {
    for await (const line of linesOf(shell.stdout, LONGEST_LINE_BYTES)) {
      if (line === END) break;
      const [, name, value] = /^(\w+)=(.*)/.exec(line ?? '') ?? [];
      if (name && LOCATION_VARIABLES.includes(name)) printed[name] = value;
    }
  } catch {
    // The profile is too slow, or waits for an answer.
  } finally {
    clearTimeout(timer);
    shell.kill('SIGKILL');
  }
  return printed.PATH ? locationsIn(printed) : undefined;
}
