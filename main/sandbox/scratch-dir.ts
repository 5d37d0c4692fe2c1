import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { explainDiskError } from '../platform/files.ts';
import type { Home } from '../home/home.ts';
import { newMark } from './job-environment.ts';

/** A new folder, named so that the sandbox's reaping removes it after a crash. */
export async function scratchDir(home: Home, parent = home.workDir): Promise<string> {
  const dir = join(parent, newMark(home));
  try {
    await mkdir(dir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw explainDiskError(error, parent);
  }
  return dir;
}
