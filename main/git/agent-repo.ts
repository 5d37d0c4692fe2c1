// The repository in a work folder. It is for the agent's own use, and is never read once a job has run.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyObjects, createGitDir, packBytes, readTags, writeTags } from './git-dir.ts';
import { git, gitStream, gitText } from './git.ts';
import { bytesOf, type Listing, type RawPath } from './tree.ts';

const MOST_COMMITS_TO_A_TAG = 1000;

/** Git converts what a snapshot converts, and nothing else. */
const ATTRIBUTES = '* -ident !working-tree-encoding\n';

/**
 * In a container the files change their owner after the checkout, so git goes by size and time alone.
 * The filter is not required, so git still works where git-lfs is missing.
 */
const CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = false
\tfilemode = ${process.platform !== 'win32'}
\teol = lf
\tcheckStat = minimal
\ttrustctime = false
[user]
\tname = Agent
\temail = agent@boxseat.invalid
[gc]
\tauto = 0
[submodule]
\tactive = .
[filter "lfs"]
\tclean = git-lfs clean -- %f
\tsmudge = git-lfs smudge -- %f
`;

export function createAgentRepo(workDir: string, excludes: RawPath = ''): string {
  const gitDir = join(workDir, '.git');
  createGitDir(gitDir, { config: CONFIG, attributes: ATTRIBUTES });
  writeFileSync(join(gitDir, 'info', 'exclude'), bytesOf(excludes));
  return gitDir;
}

/** Where a short history ends: at the nearest tag, so that `git describe` works, or at the start. */
async function shortHistory(gitDir: string, start: string) {
  const options = { gitDir, okExits: [128] };
  const name = await gitText(['describe', '--tags', '--abbrev=0', start], options);
  const line =
    name &&
    readTags(gitDir)
      .match(/.+\n/g)
      ?.find((each) => each.endsWith(` refs/tags/${name}\n`));
  const tag = line?.slice(0, 40);
  const since = tag ? await gitText(['rev-list', '--boundary', start, `^${tag}`], { gitDir }) : '';
  const commits = since.split('\n');
  if (!line || !tag || commits.length > MOST_COMMITS_TO_A_TAG) return { ends: [start], tags: '' };
  const ends = commits.filter((each) => each.startsWith('-')).map((each) => each.slice(1));
  return { ends: ends.length > 0 ? ends : [start], tags: line };
}

/** The whole history and its tags, if they fit in `roomBytes`. Returns how much of that is left. */
export async function giveHistory(
  gitDir: string,
  agentGitDir: string,
  start: string,
  roomBytes: number,
): Promise<number> {
  writeFileSync(join(agentGitDir, 'refs', 'heads', 'main'), `${start}\n`);
  const bytes = packBytes(gitDir);
  if (bytes <= roomBytes) {
    await copyObjects(gitDir, agentGitDir);
    writeTags(agentGitDir, readTags(gitDir));
    return roomBytes - bytes;
  }
  const { ends, tags } = await shortHistory(gitDir, start);
  writeFileSync(join(agentGitDir, 'shallow'), ends.map((end) => `${end}\n`).join(''));
  const wanted = [...ends.map((end) => `--shallow ${end}`), start, tags.slice(0, 40) || start];
  const pack = gitStream(['pack-objects', '--revs', '--stdout', '--quiet', '--window=0'], {
    gitDir,
    input: `${wanted.join('\n')}\n`,
  });
  await git(['index-pack', '--stdin'], { gitDir: agentGitDir, input: pack });
  writeTags(agentGitDir, tags);
  return roomBytes;
}

/** Tells the index that converted files are unchanged, so that `git status` starts clean. */
export async function refreshIndex(workDir: string, listing: Listing, paths: RawPath[]) {
  const entries = paths.map((path) => {
    const { mode, oid } = listing.get(path) ?? {};
    return `${mode} ${oid}\t${path}\0`;
  });
  const options = {
    gitDir: join(workDir, '.git'),
    cwd: workDir,
    // We have just written each Git LFS file from its pointer, so git-lfs need not be installed.
    config: { 'filter.lfs.clean': 'git cat-file blob :0:%f' },
    okExits: [1],
  };
  const input = bytesOf(entries.join(''));
  await git(['update-index', '-z', '--index-info'], { ...options, input });
  await git(['update-index', '-q', '--refresh'], options);
}
