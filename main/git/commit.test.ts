import { describe, expect, test } from 'vitest';
import { recordRequests } from '../../e2e/support/faults.ts';
import { sharedJson } from '../../e2e/support/needs.ts';
import { writeAttestation } from '../protocol/attestation.ts';
import { ATTESTATION_PATH, SENTINEL_PATH } from '../protocol/sentinel.ts';
import {
  commitTo,
  JOB_HASH,
  testDelivery,
  writeFiles,
} from '../../e2e/fixtures/delivery.fixture.ts';
import { gitText } from './git.ts';

const vectors = sharedJson('protocol/vectors-v1.json');
const trade = sharedJson('protocol/trade-v1.json');
const expected = { jobHash: JOB_HASH };
const hashIn = (sentinel) => /job-hash=(\w+)/.exec(sentinel)[1];
const CHECKED = { '.maxplayer/checks.toml': 'schema = 1' };
const attestationOf = (rawTree) =>
  writeAttestation({
    jobHash: JOB_HASH,
    rawTree,
    declaration: 'b'.repeat(64),
    envKind: 'nix-flake',
    envRef: 'x',
    net: 'denied',
    checks: [['true']],
  });

describe.skipIf(!vectors || !trade)("the reference's deliveries", () => {
  test("the vector's commit is reproduced byte for byte", async () => {
    const { input, expected: wanted } = vectors.vectors.find(({ id }) => id === 'delivery-commit');
    const job = await (await testDelivery()).open();
    const commit = await job.finish(input.files, {
      task: input.task,
      seller: input.seller,
      authoredAt: input.award_time,
      jobHash: hashIn(wanted.sentinel),
    });
    expect(await job.show(commit)).toBe(wanted.commit_object);
  });

  test("the captured trade's trees are reproduced", async () => {
    const seat = await testDelivery();
    const bases = [undefined, await seat.publish({ 'README.md': 'hello\n' })];
    for (const [index, { commit: text, sentinel }] of trade.deliveries.entries()) {
      const job = await seat.open({ base: bases[index] });
      const commit = await job.finish(
        { 'answer.txt': 'forty-two\n' },
        { jobHash: hashIn(sentinel) },
      );
      expect((await job.show(commit)).split('\n')[0]).toBe(text.split('\n')[0]);
    }
  });
});

test('[8.1 parent-count accepts] none from scratch, the base alone for a contribution, and the same id on a retry', async () => {
  const seat = await testDelivery();
  for (const base of [undefined, await seat.publish({ a: '1' })]) {
    const job = await seat.open({ base });
    const commit = await job.finish({ b: '2' });
    expect(await gitText(['log', '-1', '--format=%P', commit], job.repo)).toBe(base?.oid ?? '');
    expect(await seat.delivery.verify(job.id, commit, expected)).toContain('ok parents');
    writeFiles(job.dir, { leftover: '' });
    const again = await seat.open({ base }, { missionId: job.id });
    expect(await again.finish({ b: '2' })).toBe(commit);
  }
});

test('[8.1 parent-count refuses] a commit with other parents is neither verified nor pushed', async () => {
  const seat = await testDelivery();
  const job = await seat.open({ base: await seat.publish({ a: '1' }) });
  const good = await job.finish({ b: '2' });
  const requests = recordRequests(seat.server);
  for (const parent of [undefined, good]) {
    const commit = await commitTo(job.repo.gitDir, { c: '3' }, { ref: 'refs/other', parent });
    const refusal = { code: 'verify_not_descendant' };
    await expect(seat.delivery.verify(job.id, commit, expected)).rejects.toMatchObject(refusal);
    await expect(job.workspace.push(commit, job.to)).rejects.toMatchObject(refusal);
  }
  expect(requests).toEqual([]);
});

test('[8.2 delivered-sentinel accepts] it counts the whole tree, replaces an old one and is added even if ignored', async () => {
  const seat = await testDelivery();
  const job = await seat.open({
    base: await seat.publish({ '.gitignore': 'MAX*\n', 'a/b': '123', [SENTINEL_PATH]: 'old' }),
  });
  expect((await job.workspace.snapshot()).unchanged).toBe(true);
  const commit = await job.finish({ c: '45' });
  expect(await job.show(`${commit}:${SENTINEL_PATH}`)).toBe(
    `maxplayer-execution-sentinel/v1 job-hash=${JOB_HASH}\nmode: contribution\nfiles: 3\nbytes: 10`,
  );
  expect(await seat.delivery.verify(job.id, commit, expected)).toContain('ok sentinel');
});

test("[8.2 delivered-sentinel refuses] none, another job's, or one with no work beside it", async () => {
  const seat = await testDelivery();
  const job = await seat.open();
  const codeOf = (commit) =>
    seat.delivery.verify(job.id, commit, expected).catch(({ code }) => code);
  expect(await codeOf(await job.finish())).toBe('verify_content_refused');
  expect(await codeOf(await commitTo(job.repo.gitDir, { a: '1' }))).toBe('verify_no_sentinel');
  expect(await codeOf(await job.finish({ a: '1' }, { jobHash: 'c'.repeat(64) }))).toBe(
    'verify_no_sentinel',
  );
});

test("[12 reserved-in-delivery accepts] the attestation is the seat's, for the tree that was checked", async () => {
  const seat = await testDelivery();
  const job = await seat.open({ base: await seat.publish(CHECKED) });
  writeFiles(job.dir, { a: '1', [ATTESTATION_PATH]: 'forged' });
  const attestation = attestationOf((await job.workspace.snapshot()).tree);
  const commit = await job.finish({}, { attestation });
  expect(await job.show(`${commit}:${ATTESTATION_PATH}`)).toBe(attestation.trim());
  expect(await seat.delivery.verify(job.id, commit, { ...expected, attestation })).toContain(
    'ok attestation: It is for this job',
  );

  const edited = await job.finish({ a: '2' }, { attestation });
  await expect(
    seat.delivery.verify(job.id, edited, { ...expected, attestation }),
  ).rejects.toMatchObject({ code: 'verify_attestation_mismatch' });
  await expect(
    seat.delivery.verify(job.id, await job.finish(), { ...expected, attestation }),
  ).rejects.toMatchObject({ code: 'verify_attestation_missing' });
});

test('[12 reserved-in-delivery refuses] a base that declares checks and holds a reserved path', async () => {
  const seat = await testDelivery();
  for (const reserved of [SENTINEL_PATH, ATTESTATION_PATH]) {
    const job = await seat.open({ base: await seat.publish({ ...CHECKED, [reserved]: 'x' }) });
    await expect(
      seat.delivery.verify(job.id, await job.finish({ a: '1' }), expected),
    ).rejects.toMatchObject({ code: 'verify_reserved_path' });
  }
});
