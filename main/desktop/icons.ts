import { join } from 'node:path';
import { appRoot } from '../common/app-files.ts';

export function iconFile(name: string): string {
  return join(appRoot, 'resources', 'icons', `${name}.png`);
}
