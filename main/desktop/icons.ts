import { join } from 'node:path';
import { appRoot } from '../platform/app-files.ts';

export function iconFile(name: string): string {
  return join(appRoot, 'resources', 'icons', `${name}.png`);
}
