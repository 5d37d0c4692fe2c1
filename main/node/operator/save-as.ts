import { writeFile } from 'node:fs/promises';
import { explainDiskError } from '../../platform/files.ts';
import type { Host } from './host.ts';

/** Asks where to put a file. Gives its path, or undefined when the operator cancels. */
export async function saveAs(host: Host, name: string, content: () => string) {
  const file = await host.pickSavePath(name);
  if (!file) return undefined;
  await writeFile(file, content()).catch((error: unknown) => {
    throw explainDiskError(error, file);
  });
  return file;
}
