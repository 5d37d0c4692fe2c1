import { createHash } from 'node:crypto';
import { createReadStream, realpathSync, statSync } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import { Problem } from '../../../platform/problem.ts';
import { MB } from '../../limits.ts';
import { mayShow } from '../../private-paths.ts';
import { interpreterOf, isFile } from '../../programs.ts';
import type { Command, SandboxContext } from '../../sandbox.ts';
import { fileNamedBy, isSystemPath, refuseToShow } from '../../visible-files.ts';
import type { Supervisor } from '../../supervisor/supervisor.ts';
import { type Entry, INSIDE } from '../../supervisor/supervisor-calls.ts';

const LARGEST_COPY_MB = 16;
const FILES_AT_ONCE = 32;

/** A name is bytes, which need not be UTF-8. */
const asLatin1 = (path: string) => Buffer.from(path).toString('latin1');

/** Copies a host folder's entries into a folder of the container, following no link. */
export async function copyFolder(from: string, to: string, supervisor: Supervisor): Promise<void> {
  const queue = await readdir(from, 'latin1');
  async function place(name: string): Promise<void> {
    const source = Buffer.from(`${asLatin1(from)}/${name}`, 'latin1');
    const path = `${to}/${name}`;
    const entry = await lstat(source);
    if (entry.isSymbolicLink()) {
      return supervisor.call('place', {
        kind: 'link',
        path,
        target: await readlink(source, 'latin1'),
      });
    }
    if (entry.isDirectory()) {
      for (const inner of await readdir(source, 'latin1')) queue.push(`${name}/${inner}`);
      return supervisor.call('place', { kind: 'folder', path });
    }
    const mode = entry.mode & 0o100 ? 0o755 : 0o644;
    return supervisor.call('place', { kind: 'file', path, mode }, createReadStream(source));
  }
  while (queue.length > 0) await Promise.all(queue.splice(-FILES_AT_ONCE).map(place));
}

/** A binary or an installed package cannot be carried over as one file, so the image must have it. */
function comesWithImage(program: string): boolean {
  if (!isFile(program)) return false;
  const real = realpathSync(program);
  return isSystemPath(real) || real.includes('node_modules') || !interpreterOf(real);
}

/** Gives a container copies of the host files that a command names, and the command their paths. */
export function fileCopier(container: { mainSupervisor: Supervisor }, context: SandboxContext) {
  const copies = new Map<string, Promise<void>>();

  async function copy(file: string): Promise<string> {
    const { size, mtimeMs, mode } = statSync(file);
    if (size > LARGEST_COPY_MB * MB) {
      throw new Problem(
        'file_too_large',
        `${file} is over ${LARGEST_COPY_MB} MB. Put it in the image.`,
      );
    }
    const version = createHash('sha256').update(`${file}:${mtimeMs}`).digest('hex').slice(0, 12);
    const path = `${INSIDE.copies}/${version}/${basename(file)}`;
    if (!copies.has(path)) {
      const entry: Entry = {
        kind: 'file',
        path: asLatin1(path),
        mode: mode & 0o100 ? 0o555 : 0o444,
      };
      copies.set(path, container.mainSupervisor.call('place', entry, createReadStream(file)));
    }
    await copies.get(path);
    return path;
  }

  return async (command: Command): Promise<Command> => {
    const [program = '', ...args] = command.argv;
    const fromImage = isAbsolute(program) && comesWithImage(program);
    const isShowable = (file: string) => isFile(file) && mayShow(realpathSync(file), context);
    const refused = command.readOnly?.find((file) => !isShowable(file));
    if (refused) throw refuseToShow(refused);
    const named = (fromImage ? args : command.argv).flatMap((word) => fileNamedBy(word) ?? []);
    const files = [
      ...(command.trusted ? named.filter(isShowable) : []),
      ...(command.readOnly ?? []),
    ];
    const moved = new Map<string, string>();
    for (const file of files) moved.set(file, await copy(file));
    const longestFirst = [...moved].sort(([a], [b]) => b.length - a.length);
    const move = (word: string) =>
      longestFirst.reduce((text, [file, path]) => text.replaceAll(file, () => path), word);
    const env = Object.entries(command.env ?? {}).map(([name, value]) => [name, move(value)]);
    const start = fromImage && command.trusted ? basename(program, '.exe') : move(program);
    return { ...command, argv: [start, ...args.map(move)], env: Object.fromEntries(env) };
  };
}
