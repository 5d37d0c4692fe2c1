import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { testKey, testServer } from '../../e2e/support/practice.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { systemClock } from '../common/clock.ts';
import { homeAt } from '../config/home.ts';
import { deliveryRemote } from '../config/market-addresses.ts';
import { repoIdOf } from '../protocol/repos.ts';
import { createSandbox } from '../sandbox/create-sandbox.ts';
import { createDelivery } from './delivery.ts';
import { gitText } from './git.ts';
import { listTree, MODE } from './tree.ts';
import { writeCommit, writing } from './write-commit.ts';

export const JOB_HASH = 'a'.repeat(64);
export const soon = (ms = 80_000) => ({ deadline: Date.now() + ms });

/** Files by path. A value is text, bytes, or `{mode, text}` / `{mode, oid}`. */
export async function commitTo(gitDir, files, { ref = 'refs/heads/main', parent } = {}) {
  const edits = Object.entries(files).map(([path, file]) =>
    file.oid
      ? { path, ...file }
      : writing(path, file.mode ?? MODE.file, Buffer.from(file.text ?? file)),
  );
  return (await writeCommit(gitDir, { ref, parent, edits, message: 'Base' })).commit;
}

export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

export async function pathsIn(gitDir, rev) {
  const entries = [...(await listTree(gitDir, rev))];
  return entries.filter(([, { mode }]) => mode !== MODE.folder).map(([path]) => path);
}

/** A seat's delivery, with a practice git host that holds its repository. */
export async function testDelivery({
  sandbox = { mode: 'none' },
  server: serverOptions = {},
  clock = systemClock,
  env = {},
  keys = {},
  running,
  key = testKey(),
} = {}) {
  const server = running ?? (await testServer(serverOptions));
  const { signer, secretKey } = key;
  const home = homeAt(join(tempDir(), 'seat'));
  writeFiles(home.dir, { key: Buffer.from(secretKey).toString('hex') });
  const config = testConfig({ relay_url: server.relayUrl, sandbox, ...keys });
  const logged = [];
  const log = { info: (line) => logged.push(line), warn: (line) => logged.push(line) };
  const parts = { config: () => config, home, clock, log };
  const context = {
    ...parts,
    signer,
    sandbox: createSandbox({
      ...parts,
      clock: systemClock,
      env: { PATH: process.env.PATH, ...env },
    }),
  };
  const delivery = createDelivery(context);
  const remote = deliveryRemote(config, signer.pubkey);
  server.git.announce(signer.pubkey, repoIdOf(remote));
  const plan = {
    task: 'Do the work',
    seller: signer.pubkey,
    authoredAt: 1_800_000_000,
    jobHash: JOB_HASH,
  };
  let made = 0;

  async function publish(files) {
    const { path, dir } = server.git.createPublic(`base${made++}`);
    return {
      kind: 'remote',
      url: server.origin + path,
      branch: 'main',
      oid: await commitTo(dir, files),
      dir,
    };
  }

  async function open(sources = {}, more = {}) {
    const id = more.missionId ?? `msn_${made++}`;
    const to = more.destination ?? { url: remote, ref: `refs/heads/maxplayer/${id}` };
    const workspace = await delivery.openWorkspace({
      missionId: id,
      sources: { scope: 'public', ...sources },
      destination: to,
      deadline: clock.now() + 80_000,
      signal: new AbortController().signal,
      ...more,
    });
    onTestFinished(() => workspace.close());
    const repo = delivery.repo(id);
    const dir = join(home.workDir, id);
    /** Writes the files on the host, as an agent would, and commits. */
    async function finish(files = {}, planned = {}) {
      if (Object.keys(files).length > 0) writeFiles(dir, files);
      return workspace.commit(await workspace.snapshot(), { ...plan, ...planned });
    }
    const show = (name) => gitText(['cat-file', '-p', name], { gitDir: repo.gitDir });
    return {
      id,
      to,
      dir,
      repo,
      workspace,
      finish,
      show,
      paths: (rev) => pathsIn(repo.gitDir, rev),
    };
  }

  const remoteRefs = (url = remote) =>
    gitText(['for-each-ref', '--format=%(refname) %(objectname)'], {
      gitDir: server.git.directoryOf(url),
    });
  return {
    server,
    signer,
    home,
    config,
    context,
    logged,
    delivery,
    remote,
    plan,
    publish,
    open,
    remoteRefs,
  };
}
