import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

const requirementsOf = (name: string) => join(import.meta.dirname, name, 'requirements.txt');

/** `name` is a folder here that holds a requirements.txt. */
export function locatePackages(name: string) {
  const script = 'import sys; print(sys.executable); print(sys.version)';
  const about = execFileSync('python3', ['-c', script], { encoding: 'utf8' });
  const digest = createHash('sha256')
    .update(about)
    .update(readFileSync(requirementsOf(name)))
    .digest('hex');
  const packages = join(homedir(), '.cache/boxseat', `${name}-${digest.slice(0, 12)}`);
  return { python: about.split('\n')[0], packages };
}

/** Needs the network. The folder appears whole or not at all, so two may ask at once. */
export async function installPackages(name: string) {
  const { python, packages } = locatePackages(name);
  if (existsSync(packages)) return;
  mkdirSync(dirname(packages), { recursive: true });
  const draft = await mkdtemp(`${packages}.draft-`);
  try {
    const options = ['--quiet', '--no-deps', '--no-compile', '--target', draft];
    await promisify(execFile)(python, [
      '-m',
      'pip',
      'install',
      ...options,
      '-r',
      requirementsOf(name),
    ]);
    await rename(draft, packages);
  } catch (error) {
    if (!existsSync(packages)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
