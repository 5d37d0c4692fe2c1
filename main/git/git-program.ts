import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { resolveGitBinary } from 'dugite';
import { appRoot } from '../platform/app-files.ts';
import { Problem } from '../platform/problem.ts';
import { runProgramSync } from '../platform/process.ts';

const PASSED_ON = /^(PATH|SystemRoot|TMPDIR|TEMP)$/i;
/** Git for Windows knows this name too. */
export const NOWHERE = '/dev/null';

function bundledGit(): Record<string, string> | undefined {
  const folder = join(appRoot, 'node_modules', 'dugite', 'git');
  return existsSync(resolveGitBinary(folder)) ? { LOCAL_GIT_DIRECTORY: folder } : undefined;
}

function systemGit(): Record<string, string> {
  const name = process.platform === 'win32' ? 'git.exe' : 'git';
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), '/usr/bin'];
  const program = folders
    .map((folder) => join(folder, name))
    .filter(existsSync)
    .map((path) => realpathSync(path))
    .find((path) => path === resolveGitBinary(dirname(dirname(path))));
  if (!program) {
    throw new Problem('git_missing', 'Git is not installed.', {
      fix: 'Install git 2.32 or later.',
    });
  }
  const execPath = runProgramSync(program, ['--exec-path'], { timeout: 10_000 }).stdout;
  return {
    LOCAL_GIT_DIRECTORY: dirname(dirname(program)),
    GIT_EXEC_PATH: execPath,
  };
}

let installation: Record<string, string> | undefined;

/** For dugite, which would otherwise pass on every variable of the operator's. */
export function gitEnvironment(): Record<string, string | undefined> {
  installation ??= bundledGit() ?? systemGit();
  const withheld = Object.keys(process.env).filter((name) => !PASSED_ON.test(name));
  return {
    ...Object.fromEntries(withheld.map((name) => [name, undefined])),
    ...installation,
    LC_ALL: 'C',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: NOWHERE,
    GIT_ATTR_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_SSL_CAINFO: process.env.GIT_SSL_CAINFO ?? process.env.NODE_EXTRA_CA_CERTS,
  };
}
