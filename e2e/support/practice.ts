import { onTestFinished } from 'vitest';
import { commitFiles, type Files } from '../../main/practice/commit-files.ts';
import { type ServerOptions, startPracticeServer } from '../../main/practice/server.ts';
import { createSigner, generateSecretKey } from '../../main/protocol/events.ts';
import { tempDir } from './temp.ts';

export function testKey() {
  const secretKey = generateSecretKey();
  const signer = createSigner(secretKey);
  return { secretKey, signer, pubkey: signer.pubkey };
}

/** A relay and git host that close when the current test ends. */
export async function testServer(options: Partial<ServerOptions> = {}) {
  const server = await startPracticeServer({ ...options, dir: options.dir ?? tempDir() });
  onTestFinished(() => server.close());
  return server;
}

/** A base for a contribution, which anyone may fetch. */
export async function publicRepo(server, files: Files, name = 'base') {
  const { path, dir } = server.git.createPublic(name);
  const oid = await commitFiles(dir, 'refs/heads/main', files);
  return { url: `${server.origin}${path}`, dir, branch: 'main', oid };
}
