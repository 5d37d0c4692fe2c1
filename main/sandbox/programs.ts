import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

export function findOnPath(
  name: string,
  path: string,
  platform = process.platform,
): string | undefined {
  if (isAbsolute(name)) return isFile(name) ? name : undefined;
  if (name.includes('/')) return undefined;
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder));
  // On Windows, npm and all that it installs are batch files.
  const files = platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name];
  return folders.flatMap((folder) => files.map((file) => join(folder, file))).find(isExecutable);
}

/** The command that a script's first line names, looking through `env`. Empty for a binary. */
export function shebangOf(file: string): string[] {
  const head = Buffer.alloc(256);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, head);
  } finally {
    closeSync(descriptor);
  }
  const words = /^#!\s*([^\n\0]*)/.exec(head.toString())?.[1]?.trim().split(/\s+/) ?? [];
  if (!words[0]?.endsWith('/env')) return words;
  const program = words.findIndex((word, index) => index > 0 && !/^-|=/.test(word));
  return program < 0 ? [] : words.slice(program);
}

export const interpreterOf = (file: string): string | undefined => shebangOf(file)[0];
