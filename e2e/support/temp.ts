import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that is removed when the current test ends. */
export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'bx-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

/** For a child that runs our TypeScript source, which then starts in a fraction of the time. */
export const COMPILE_CACHE = { NODE_COMPILE_CACHE: join(homedir(), '.cache/boxseat/compiled') };
