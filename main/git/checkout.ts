import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyObjects, createGitDir, packFiles } from './git-dir.ts';
import { git, gitStream } from './git.ts';

const AGENT_CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = false
\tfilemode = ${process.platform !== 'win32'}
[user]
\tname = Agent
\temail = agent@boxseat.invalid
[gc]
\tauto = 0
`;

/** Writes a tree that `listTree` has passed into an empty folder. */
export async function checkOut(
  gitDir: string,
  rev: string,
  dir: string,
  options: { keepIndexAt?: string; signal?: AbortSignal } = {},
): Promise<void> {
  const index = options.keepIndexAt ?? join(gitDir, `index-${randomUUID()}`);
  mkdirSync(dir, { recursive: true });
  try {
    await git(['read-tree', '--reset', '-u', '--end-of-options', rev], {
      gitDir,
      cwd: dir,
      env: { GIT_INDEX_FILE: index, GIT_WORK_TREE: dir },
      config: { 'checkout.workers': '0', 'core.symlinks': String(process.platform !== 'win32') },
      signal: options.signal,
    });
  } finally {
    if (!options.keepIndexAt) rmSync(index, { force: true });
  }
}

/** The history too, if that takes no more than a quarter of the job's room. */
async function giveObjects(
  gitDir: string,
  agentGitDir: string,
  start: string,
  roomBytes: number,
): Promise<void> {
  const sizes = packFiles(gitDir).map((file) => statSync(join(gitDir, file)).size);
  if (sizes.reduce((sum, size) => sum + size, 0) <= roomBytes / 4)
    return copyObjects(gitDir, agentGitDir);
  writeFileSync(join(agentGitDir, 'shallow'), `${start}\n`);
  const pack = gitStream(['pack-objects', '--revs', '--stdout', '--quiet', '--window=0'], {
    gitDir,
    input: `--shallow ${start}\n${start}\n`,
  });
  await git(['index-pack', '--stdin'], { gitDir: agentGitDir, input: pack });
}

export interface CheckoutSpec {
  workDir: string;
  start: string | undefined;
  roomBytes: number;
}

/** The files, and a repository for the agent's own use that nothing of ours reads afterwards. */
export async function fillWorkFolder(
  gitDir: string,
  { workDir, start, roomBytes }: CheckoutSpec,
  signal?: AbortSignal,
): Promise<void> {
  const agentGitDir = join(workDir, '.git');
  createGitDir(agentGitDir, AGENT_CONFIG);
  if (!start) return;
  writeFileSync(join(agentGitDir, 'refs', 'heads', 'main'), `${start}\n`);
  await giveObjects(gitDir, agentGitDir, start, roomBytes);
  await checkOut(gitDir, start, workDir, { keepIndexAt: join(agentGitDir, 'index'), signal });
}
