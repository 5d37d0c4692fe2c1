import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

function findAppRoot(folder: string): string {
  const parent = dirname(folder);
  if (parent === folder || existsSync(join(folder, 'package.json'))) return folder;
  return findAppRoot(parent);
}

/** The checkout or the installed package. Other programs cannot read an asar, so this is beside it. */
export const appRoot = findAppRoot(import.meta.dirname).replace(/app\.asar$/, 'app.asar.unpacked');

/** The single-file bundle of `<name>.helper.ts`. */
export function helperScript(name: string): string {
  return join(appRoot, 'out', 'helpers', `${name}.mjs`);
}

/** A plain Node for helper scripts and JavaScript agents. Electron cannot stand in for one. */
export function nodeRuntime(): string {
  if (!process.versions.electron) return process.execPath;
  const program = process.platform === 'win32' ? 'node.exe' : 'node';
  const folders = [
    join(appRoot, '.runtime/node/bin'),
    ...(process.env.PATH ?? '').split(delimiter),
  ];
  return folders.map((folder) => join(folder, program)).find(existsSync) ?? program;
}
