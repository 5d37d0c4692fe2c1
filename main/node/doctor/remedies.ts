import { chmodSync, existsSync } from 'node:fs';
import type { Home } from '../../home/home.ts';

export function restrictPermissions(home: Home): void {
  chmodSync(home.dir, 0o700);
  if (existsSync(home.keyFile)) chmodSync(home.keyFile, 0o600);
}
