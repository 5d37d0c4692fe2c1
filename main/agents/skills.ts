import { readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { messageOf, Problem } from '../platform/problem.ts';
import { mayShow, type Owners } from '../sandbox/private-paths.ts';

const MOST_MB = 16;
const MOST_ENTRIES = 5000;

/** A copy of the operator's skills folder, as a tar archive. Links are followed, hidden files left out. */
export async function packSkills(typed: string, owner: Owners): Promise<Buffer | undefined> {
  const dir = typed.replace(/^~(?=\/|$)/, () => owner.env.HOME ?? homedir());
  try {
    if (!isAbsolute(dir)) throw new Error('give its whole path');
    const files = filesIn(dir, owner);
    if (files.length === 0) return undefined;
    const { create } = await import('tar');
    return await buffer(create({ cwd: dir, follow: true, portable: true }, files));
  } catch (error) {
    const cause =
      (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'it does not exist' : messageOf(error);
    throw new Problem('skills_unusable', `The skills folder ${typed} cannot be used: ${cause}.`, {
      fix: 'Choose a folder that holds one folder for each skill, each with a SKILL.md.',
    });
  }
}

function filesIn(dir: string, owner: Owners): string[] {
  const files: string[] = [];
  const paths = ['.'];
  let bytes = 0;
  for (const path of paths) {
    const real = realpathSync(join(dir, path));
    if (!mayShow(real, owner)) throw new Error(`${real} is not something a job may read`);
    const entry = statSync(real);
    if (entry.isDirectory()) {
      const isThere = (name: string) => statSync(join(real, name), { throwIfNoEntry: false });
      const names = readdirSync(real).filter((name) => name[0] !== '.' && isThere(name));
      paths.push(...names.map((name) => `${path}/${name}`));
    } else {
      files.push(path);
      bytes += entry.size;
    }
    if (paths.length > MOST_ENTRIES || bytes > MOST_MB * 1024 * 1024) {
      throw new Error(`it holds more than ${MOST_ENTRIES} files or ${MOST_MB} MB`);
    }
  }
  return files;
}
