import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../../platform/paths.ts';
import { isSystemPath } from '../../file-collector.ts';
import type { VisibleFiles } from '../../visible-files.ts';

/** Bubblewrap's arguments that put an empty file or folder over each secret in a mounted folder. */
export function maskMounts(visible: VisibleFiles, scratchDir: string, covered: string[]): string[] {
  const isMounted = (path: string) =>
    visible.paths.some((shown) => isWithin(path, shown)) ||
    (isSystemPath(path) && !covered.some((folder) => isWithin(path, folder)));
  return visible.hidden.filter(isMounted).flatMap((path) => {
    if (statSync(path).isDirectory()) return ['--tmpfs', path, '--remount-ro', path];
    // Maven stops at a settings file that is empty.
    const [name, text] = path.endsWith('.xml') ? ['empty.xml', '<settings/>\n'] : ['empty', ''];
    const standIn = join(scratchDir, name);
    writeFileSync(standIn, text);
    return ['--ro-bind', standIn, path];
  });
}
