import { constants, existsSync, linkSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Outranks every `.gitattributes`, so that bytes pass between git and a folder unchanged. */
const VERBATIM = '* -text -crlf -ident !eol !filter !working-tree-encoding\n';

const BARE_CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = true
\tfsync = committed
[transfer]
\tunpackLimit = 1
`;

/** What `git init` would make, without the process and with no sample hooks. */
export function createGitDir(gitDir: string, config = BARE_CONFIG): void {
  for (const folder of ['objects/pack', 'refs/heads', 'info']) {
    mkdirSync(join(gitDir, folder), { recursive: true });
  }
  writeFileSync(join(gitDir, 'info', 'attributes'), VERBATIM);
  writeFileSync(join(gitDir, 'config'), config);
  writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/main\n');
}

/** Relative paths, each pack before its index. Our git directories keep every object in a pack. */
export function packFiles(gitDir: string): string[] {
  const folder = join('objects', 'pack');
  const indexes = readdirSync(join(gitDir, folder)).filter((name) => /^pack-.*\.idx$/.test(name));
  return indexes.flatMap((name) => [
    join(folder, name.replace(/idx$/, 'pack')),
    join(folder, name),
  ]);
}

async function copyShallowMark(from: string, to: string): Promise<void> {
  if (existsSync(join(from, 'shallow'))) await copyFile(join(from, 'shallow'), join(to, 'shallow'));
}

/** Only between our own git directories: whoever can write one link can write the other. */
export async function linkObjects(from: string, to: string): Promise<void> {
  for (const file of packFiles(from).filter((name) => !existsSync(join(to, name)))) {
    try {
      linkSync(join(from, file), join(to, file));
    } catch {
      // Some file systems have no hard links.
      await copyFile(join(from, file), join(to, file));
    }
  }
  await copyShallowMark(from, to);
}

export async function copyObjects(from: string, to: string): Promise<void> {
  for (const file of packFiles(from)) {
    await copyFile(join(from, file), join(to, file), constants.COPYFILE_FICLONE);
  }
  await copyShallowMark(from, to);
}
