import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { operatorHome, type Owners } from '../private-paths.ts';
import { discover } from './discover.ts';
import { type JobTools, jobTools } from './job-tools.ts';
import { secretsIn } from './secrets.ts';

const NODE = '.nvm/versions/node/v1';
const MAVEN = '.sdkman/candidates/maven/1';
const ON_PATH = ['.cargo/bin', '.pyenv/shims', `${NODE}/bin`, `${MAVEN}/bin`];
const PROGRAMS = [
  '.cargo/bin/rustup',
  '.pyenv/versions/1/bin/python',
  '.pyenv/shims/python',
  `${NODE}/bin/tool`,
  `${MAVEN}/bin/tool`,
];
const TOKENS = [
  '.npmrc',
  '.cargo/credentials.toml',
  '.pyenv/versions/1/pip.conf',
  `${NODE}/etc/npmrc`,
  `${MAVEN}/conf/settings.xml`,
];

/** A file that a job must not open. One that is masked opens, but is another file. */
export type Token = [path: string, inode: string];

/**
 * Makes the home of a pretend operator in `folder`, with tokens beside its toolchains, so that
 * nothing is written into the real ones. `tools` is both operators' toolchains, and `tokens` has the
 * real operator's too.
 */
export function plantTokens(folder: string, real: JobTools, owners: Owners) {
  const inFolder = (name: string) => join(folder, name);
  for (const file of [...PROGRAMS, ...TOKENS].map(inFolder)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, 'planted');
  }
  const search = { path: ON_PATH.map(inFolder), locations: {} };
  const found = discover(search, [], { home: owners.home, env: { HOME: folder } });
  const planted = jobTools(found.filter((toolchain) => toolchain.folder.startsWith(folder)));
  const tools = {
    ...real,
    paths: [...real.paths, ...planted.paths],
    installations: [...real.installations, ...planted.installations],
  };
  const paths = [...TOKENS.map(inFolder), ...secretsIn(real.installations, operatorHome(owners))];
  const tokens = paths.flatMap((path): Token[] => {
    const entry = statSync(path, { throwIfNoEntry: false, bigint: true });
    return entry?.isFile() ? [[path, String(entry.ino)]] : [];
  });
  return { tools, tokens, programs: PROGRAMS.map(inFolder) };
}
