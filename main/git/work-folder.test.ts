import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { failRequests, isPush, recordRequests } from '../../e2e/support/faults.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { testServer } from '../../e2e/support/practice.ts';
import { testImage } from '../../e2e/support/test-image.ts';
import { sha256Hex } from '../protocol/hashes.ts';
import { readHttpAuth } from '../protocol/nip98.ts';
import { SENTINEL_PATH } from '../protocol/sentinel.ts';
import { run, start } from '../../e2e/fixtures/sandbox.fixture.ts';
import { JOB_HASH, testDelivery } from '../../e2e/fixtures/delivery.fixture.ts';

const noPodman = lacks({ podman: 'podman', runc: 'runc' });
const docker = async (keys) => ({
  mode: 'docker',
  engine: 'podman',
  image: await testImage(),
  container_delivery: true,
  ...keys,
});

async function asAgent(job, script) {
  const { ending, stdout, stderr } = await run(job.workspace.box, `set -e\n${script}`);
  expect(ending, stderr).toEqual({ cause: 'exit', code: 0 });
  return stdout;
}

async function deliver(seat, job) {
  const commit = await job.finish();
  await seat.delivery.verify(job.id, commit, { jobHash: JOB_HASH });
  await job.workspace.push(commit, job.to);
  expect(await seat.remoteRefs()).toBe(`${job.to.ref} ${commit}`);
  return commit;
}

describe.each([
  ['builtin', lacks({ bwrap: 'bubblewrap' }), () => ({ mode: 'builtin' })],
  ['docker with host delivery', noPodman, () => docker({ container_delivery: false })],
  ['docker with container delivery', noPodman, () => docker()],
])('in %s', (_name, skip, sandboxOf) => {
  test.skipIf(skip)(
    'a job that edits .git/config, plants hooks and pushes another ref achieves nothing',
    async () => {
      const seat = await testDelivery({ sandbox: await sandboxOf() });
      const trap = await testServer();
      const trapped = recordRequests(trap);
      const base = await seat.publish({ a: 'one\n', kept: 'same\n' });
      const job = await seat.open({ base });
      const head = await asAgent(
        job,
        `
      git rev-parse HEAD
      git status --porcelain
      echo two > a
      umask 077; mkdir private; echo mine > private/file; umask 022
      git commit -qam 'My own commit'
      git push ${seat.remote} HEAD:refs/heads/other && exit 1
      cat ${seat.home.keyFile} && exit 1
      mkdir -p .git/hooks
      for hook in pre-push pre-commit reference-transaction post-index-change; do
        printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook
      done
      git config url.${trap.origin}/.insteadOf http://
      git config http.proxy ${trap.origin}
      git config core.fsmonitor 'echo ran > monitor'
      git config filter.swap.clean 'echo swapped'
      cp .git/config "$HOME/.gitconfig"
      echo '* filter=swap' > .gitattributes
      rm -rf .git/objects/pack`,
      );
      expect(head).toBe(`${base.oid}\n`);
      const commit = await deliver(seat, job);
      expect(await job.paths(commit)).toEqual([
        '.gitattributes',
        SENTINEL_PATH,
        'a',
        'kept',
        'private/file',
      ]);
      expect([await job.show(`${commit}:a`), await job.show(`${commit}:kept`)]).toEqual([
        'two',
        'same',
      ]);
      expect(trapped).toEqual([]);
    },
  );
});

describe.skipIf(noPodman)('container delivery', () => {
  test('it gives the commit that the host path gives, with no host folder, and survives a second round', async () => {
    const [seat, host] = [await testDelivery({ sandbox: await docker() }), await testDelivery()];
    const files = { a: 'one', 'caf\xe9': '', '.gitignore': '*.o' };
    const open = async (where) => {
      const { url, oid: commit } = await where.publish({ input: 'in' });
      const inputs = {
        url,
        files: [{ commit, path: 'input', sizeBytes: 2, sha256: sha256Hex('in') }],
      };
      return where.open({ base: await where.publish(files), inputs });
    };
    const job = await open(seat);
    expect((await job.workspace.snapshot()).unchanged).toBe(true);
    await asAgent(job, 'cp input b; touch c.o');
    expect(await job.repo.changes((await job.workspace.snapshot()).tree)).toMatchObject([
      { path: 'b' },
    ]);
    await asAgent(job, 'printf two > a');
    const commit = await deliver(seat, job);
    expect(existsSync(job.dir)).toBe(false);
    expect(await (await open(host)).finish({ a: 'two', b: 'in' }, seat.plan)).toBe(commit);
  });

  test.each(['fresh-after-agent', 'long-lived'])(
    'a %s token for one ref goes in on stdin, after every job process has ended',
    async (mode) => {
      const seat = await testDelivery({
        sandbox: await docker({ container_delivery_token: mode }),
      });
      const deadline = Date.now() + 600_000;
      const job = await seat.open({}, { deadline });
      const { box } = job.workspace;
      await asAgent(job, 'echo 1 > a');
      const commit = await job.finish();
      const lingering = await start(box, 'setsid sleep 600 & sleep 600');
      let lingerers = 1;
      void lingering.ended.then(() => lingerers--);

      const requests = recordRequests(seat.server);
      const lingerersAtPush = [];
      const isWatchedPush = (request) => isPush(request) && lingerersAtPush.push(lingerers) > 0;
      failRequests(seat.server, isWatchedPush, { times: 1 });
      await job.workspace.push(commit, job.to);
      expect(await seat.remoteRefs()).toBe(`${job.to.ref} ${commit}`);
      expect(lingerersAtPush[0]).toBe(0);
      const { authorization } = requests.findLast(isPush).headers;
      expect(readHttpAuth(authorization).value).toMatchObject({
        ref: job.to.ref,
        expiration: mode === 'long-lived' ? Math.ceil(deadline / 1000) + 300 : undefined,
      });

      const { stdout: everything } = await run(
        box,
        'grep -rah "" "$HOME" /box/work /tmp /proc/*/cmdline /proc/*/environ',
        {
          user: 'git',
        },
      );
      expect(everything).toContain('repositoryformatversion');
      for (const secret of [authorization.slice(6), readFileSync(seat.home.keyFile, 'utf8')]) {
        expect(everything).not.toContain(secret);
      }
    },
  );

  test('megabytes pass in and out, a refusal keeps its reason, and no planted git is run', async () => {
    const seat = await testDelivery({ sandbox: await docker() });
    const job = await seat.open({ base: await seat.publish({ large: randomBytes(5_000_000) }) });
    await asAgent(job, 'for name in a b c; do dd if=/dev/null of=$name.hole bs=1M seek=400; done');
    await expect(job.workspace.snapshot()).rejects.toMatchObject({ code: 'work_too_large' });
    // The refusal ended the git worker, and its successor must not take this for the app's own git.
    const plant = `mkdir -p /box/node_modules/dugite/git/bin; echo {} > /box/package.json
      cp /bin/false /box/node_modules/dugite/git/bin/git`;
    await asAgent(job, `rm *.hole; head -c 3000000 /dev/urandom > more; ${plant}`);
    expect(await job.paths(await deliver(seat, job))).toEqual([SENTINEL_PATH, 'large', 'more']);
  });

  test('a commit that the host would not have built is not approved', async () => {
    const seat = await testDelivery({ sandbox: await docker() });
    const job = await seat.open();
    await asAgent(job, 'echo 1 > a');
    const snapshot = await job.workspace.snapshot();
    const toldOtherwise = { ...seat.plan, toJSON: () => ({ ...seat.plan, task: 'Another' }) };
    await expect(job.workspace.commit(snapshot, toldOtherwise)).rejects.toMatchObject({
      code: 'commit_mismatch',
    });
  });

  test('a job that would outlast the token cap starts no container', async () => {
    const seat = await testDelivery({
      sandbox: await docker({
        container_delivery_token: 'long-lived',
        container_delivery_token_cap_secs: 300,
      }),
    });
    seat.context.sandbox.open = () => expect.unreachable();
    await expect(seat.open()).rejects.toMatchObject({ code: 'token_lifetime' });
  });
});
