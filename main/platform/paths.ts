import { existsSync, realpathSync } from 'node:fs';
import { sep } from 'node:path';

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

export function realOrSame(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}
