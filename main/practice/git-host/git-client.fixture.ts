import { tempDir } from '../../../e2e/support/temp.ts';
import { gitText } from '../../delivery/git.ts';
import { signHttpAuth } from '../../protocol/nip98.ts';
import { commitFiles } from '../commit-files.ts';
import { createBareRepo } from './bare-repo.ts';

export const now = () => Math.floor(Date.now() / 1000);

/** Real git, with one key's tokens for one remote. */
export function gitClient({ signer }, url) {
  const gitDir = tempDir();
  createBareRepo(gitDir);
  const run = (args, token = {}) => {
    const header = signHttpAuth(signer, { url, method: 'POST', now: now(), ...token });
    return gitText(args, { gitDir, config: { 'http.extraHeader': `Authorization: ${header}` } });
  };
  return {
    gitDir,
    run,
    async push(ref, files, token?) {
      const commit = await commitFiles(gitDir, 'refs/heads/local', files);
      await run(['push', '--force', url, `${commit}:${ref}`], token);
      return commit;
    },
    async refs() {
      const lines = (await run(['ls-remote', '--refs', url])).split('\n').filter(Boolean);
      return Object.fromEntries(lines.map((line) => line.split('\t').reverse()));
    },
  };
}
