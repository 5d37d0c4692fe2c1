import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { resolveGitBinary, setupEnvironment } from 'dugite';
import { appRoot } from '../platform/app-files.ts';
import { Problem } from '../platform/problem.ts';

const PASSED_ON = ['PATH', 'SystemRoot', 'TMPDIR', 'TEMP'];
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
  const execPath = execFileSync(program, ['--exec-path'], { env: {}, timeout: 10_000 });
  return {
    LOCAL_GIT_DIRECTORY: dirname(dirname(program)),
    GIT_EXEC_PATH: execPath.toString().trim(),
  };
}

let installation: Record<string, string> | undefined;

/** The program to start, and an environment that holds nothing of the operator's own set-up. */
export function gitProgram(extra: Record<string, string | undefined>) {
  installation ??= bundledGit() ?? systemGit();
  const variables = {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
    ...installation,
    LC_ALL: 'C',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: NOWHERE,
    GIT_ATTR_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_SSL_CAINFO: process.env.GIT_SSL_CAINFO ?? process.env.NODE_EXTRA_CA_CERTS,
    ...extra,
  };
  return setupEnvironment(variables, {});
}
