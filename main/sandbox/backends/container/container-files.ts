import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import { Problem } from '../../../platform/problem.ts';
import { MB } from '../../limits.ts';
import { mayShow } from '../../private-paths.ts';
import { interpreterOf, isFile } from '../../programs.ts';
import type { Command, SandboxContext } from '../../sandbox.ts';
import { fileNamedBy, isSystemPath, refuseToShow } from '../../visible-files.ts';
import type { Supervisor } from '../../supervisor/supervisor.ts';
import { INSIDE } from '../../supervisor/supervisor-calls.ts';

const LARGEST_COPY_MB = 16;

/** A binary or an installed package cannot be carried over as one file, so the image must have it. */
function comesWithImage(program: string): boolean {
  if (!isFile(program)) return false;
  const real = realpathSync(program);
  return isSystemPath(real) || real.includes('node_modules') || !interpreterOf(real);
}

/** Gives a container copies of the host files that a command names, and the command their paths. */
export function fileCopier(mainSupervisor: Supervisor, context: SandboxContext) {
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
    const place = async () => {
      const base64 = await readFile(file, 'base64');
      await mainSupervisor.call('place', { path, base64, mode: mode & 0o100 ? 0o555 : 0o444 });
    };
    if (!copies.has(path)) copies.set(path, place());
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
