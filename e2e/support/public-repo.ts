import { commitFiles, type Files } from '../../main/practice/commit-files.ts';

/** A base for a contribution, which anyone may fetch. */
export async function publicRepo(server, files: Files, name = 'base') {
  const { path, dir } = server.git.createPublic(name);
  const oid = await commitFiles(dir, 'refs/heads/main', files);
  return { url: `${server.origin}${path}`, dir, branch: 'main', oid };
}
