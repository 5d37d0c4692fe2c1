import * as fs from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Outranks every `.gitattributes`, so that git itself converts nothing: see attributes.ts. */
const VERBATIM = '* -text -crlf -ident !eol !filter !working-tree-encoding\n';

const BARE_CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = true
\tfsync = committed
[transfer]
\tunpackLimit = 1
`;

/** What `git init` would make, without the process and with no sample hooks. */
export function createGitDir(
  gitDir: string,
  { config = BARE_CONFIG, attributes = VERBATIM } = {},
): void {
  for (const folder of ['objects/pack', 'refs/heads', 'info']) {
    fs.mkdirSync(join(gitDir, folder), { recursive: true });
  }
  fs.writeFileSync(join(gitDir, 'info', 'attributes'), attributes);
  fs.writeFileSync(join(gitDir, 'config'), config);
  fs.writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/main\n');
}

/** Relative paths, each pack before its index. Our git directories keep every object in a pack. */
export function packFiles(gitDir: string): string[] {
  const folder = join('objects', 'pack');
  const indexes = fs
    .readdirSync(join(gitDir, folder))
    .filter((name) => /^pack-.*\.idx$/.test(name));
  return indexes.flatMap((name) => [
    join(folder, name.replace(/idx$/, 'pack')),
    join(folder, name),
  ]);
}

export function packBytes(gitDir: string): number {
  return packFiles(gitDir).reduce((sum, file) => sum + fs.statSync(join(gitDir, file)).size, 0);
}

/** Lines of an id and a full ref, as latin1. Tags are the only refs that we keep packed. */
export function readTags(gitDir: string): string {
  const file = join(gitDir, 'packed-refs');
  return fs.existsSync(file) ? fs.readFileSync(file, 'latin1') : '';
}

export function writeTags(gitDir: string, tags: string): void {
  fs.writeFileSync(join(gitDir, 'packed-refs'), tags, 'latin1');
}

async function copyShallowMark(from: string, to: string): Promise<void> {
  if (fs.existsSync(join(from, 'shallow')))
    await copyFile(join(from, 'shallow'), join(to, 'shallow'));
}

/** Only between our own git directories: whoever can write one link can write the other. */
export async function linkObjects(from: string, to: string): Promise<void> {
  for (const file of packFiles(from).filter((name) => !fs.existsSync(join(to, name)))) {
    try {
      fs.linkSync(join(from, file), join(to, file));
    } catch {
      // Some file systems have no hard links.
      await copyFile(join(from, file), join(to, file));
    }
  }
  await copyShallowMark(from, to);
}

export async function copyObjects(from: string, to: string): Promise<void> {
  for (const file of packFiles(from)) {
    await copyFile(join(from, file), join(to, file), fs.constants.COPYFILE_FICLONE);
  }
  await copyShallowMark(from, to);
}
