import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isWithin, realOrSame } from '../platform/paths.ts';
import type { SandboxContext } from './sandbox.ts';

const SECRET_FOLDERS = ['.ssh', '.gnupg', '.aws', '.boxseat', '.maxplayer', '.mobee'];
/** Parts of these may be shown, never the whole. */
const SHARED_FOLDERS = ['.local/share', '.local/state', '.config', '.cache', 'Library'];
const SYSTEM_FOLDERS = ['/etc', '/tmp', '/var/tmp', '/run', '/opt'];
const KERNEL_FOLDERS = ['/proc', '/sys', '/dev'];

/** The seat's home, and the variables that name the operator's. */
export type Owners = Pick<SandboxContext, 'home' | 'env'>;

export function operatorHome({ env }: Pick<Owners, 'env'>): string {
  return realOrSame(env.HOME ?? homedir());
}

/** Whether a job may read this path, whoever asks. It takes a path with no symlink in it. */
export function mayShow(path: string, context: Owners): boolean {
  const seat = realOrSame(context.home.dir);
  const user = operatorHome(context);
  const inUser = (name: string) => realOrSame(join(user, name));
  if (isWithin(path, seat)) return isWithin(path, join(seat, basename(context.home.adaptersDir)));
  const wholes = [seat, user, ...SHARED_FOLDERS.map(inUser), ...SYSTEM_FOLDERS];
  if (wholes.some((folder) => isWithin(folder, path))) return false;
  const closed = [...SECRET_FOLDERS.map(inUser), ...KERNEL_FOLDERS];
  if (closed.some((folder) => isWithin(path, folder))) return false;

  const entry = statSync(path);
  const isSeat = (folder: string) =>
    ['key', 'config.toml'].every((f) => existsSync(join(folder, f)));
  if (entry.isDirectory()) return !isSeat(path);
  if (!entry.isFile() || isSeat(dirname(path))) return false;
  // A hard link is the same file under another name.
  return [context.home.keyFile, context.home.storeFile]
    .map((file) => statSync(file, { throwIfNoEntry: false }))
    .every((secret) => secret?.ino !== entry.ino || secret.dev !== entry.dev);
}
