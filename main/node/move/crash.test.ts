import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { COMPILE_CACHE } from '../../../e2e/support/temp.ts';
import { holdsSeat } from '../../home/keys.ts';
import { protectionOf } from '../../home/vault/protection.ts';
import { testMint } from '../../../e2e/fixtures/wallet.fixture.ts';
import { approveDestination } from '../../home/archive/destination.ts';
import { importSeat } from './import.ts';
import { beginMove, exportMove, sealMove } from './move-steps.ts';
import * as bench from '../../../e2e/fixtures/move.fixture.ts';
import { abortMove, moveSeat, moveState } from './move.ts';

const { codeOf, imported, LOCK, newFile, opened, passphrase, seatWith } = bench;
const SLOW = { timeout: 400_000 };

/** False once the deed has fewer steps than that. */
async function killedAt(step, deed, home, file = '') {
  const program = join(import.meta.dirname, '../../../e2e/fixtures/killed-move.fixture.ts');
  const args = [program, deed, home.dir, file, bench.PASSPHRASE, String(step)];
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...COMPILE_CACHE },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const [code, signal] = await once(child, 'exit');
  expect(signal ?? code).toBeOneOf(['SIGKILL', 0]);
  return signal === 'SIGKILL';
}

async function closedSeat(mint) {
  const seat = await seatWith(21, mint);
  await seat.node.stop();
  return seat.home;
}

const spends = ({ node }) => codeOf(node.wallet.send({ sats: 21 }));

test('a move killed at any step is finished or aborted, with one active seat', SLOW, async () => {
  const mint = await testMint();
  const phases = new Set();
  for (let step = 1; ; step++) {
    const [home, file] = [await closedSeat(mint), newFile()];
    if (!(await killedAt(step, 'move', home, file))) break;
    const old = await opened(home);
    const { phase } = moveState(old.node.store);
    phases.add(phase);
    const published = existsSync(file);
    if (phase !== 'retired') expect(published).toBe(false);
    if (phase !== 'retired' && step % 2 === 0) {
      abortMove(old.node);
      expect(readdirSync(dirname(file))).toEqual([]);
      expect(await spends(old)).toBe('no error');
      continue;
    }
    const again = await codeOf(moveSeat(old.node, old.keys, { file, ...LOCK }));
    expect(again).toBe(published ? 'already_moved' : 'no error');
    expect(readdirSync(dirname(file))).toEqual(['seat.age']);
    expect(await spends(old)).toBe('retired');
    const moved = await imported(file);
    expect([moved.sats(), await spends(moved)]).toEqual([21, 'no error']);
  }
  expect([...phases]).toEqual(['draining', 'sealed', 'exported', 'retired']);
});

test('an abort killed at any step can be run again', SLOW, async () => {
  const mint = await testMint();
  let step = 1;
  for (; ; step++) {
    const [{ home, node, keys }, file] = [await seatWith(21, mint), newFile()];
    const id = beginMove(node, approveDestination(home, file));
    sealMove(node, id);
    await exportMove(node, keys, id, LOCK);
    await node.stop();
    if (!(await killedAt(step, 'abort', home))) break;
    const seat = await opened(home);
    abortMove(seat.node);
    expect(readdirSync(dirname(file))).toEqual([]);
    expect([seat.sats(), await spends(seat)]).toEqual([21, 'no error']);
  }
  expect(step).toBeGreaterThan(2);
});

test('an import killed at any step leaves no seat or the whole one', SLOW, async () => {
  const mint = await testMint();
  const seat = await seatWith(21, mint);
  const file = await bench.backupOf(seat);
  await bench.earn(seat, mint, 8);
  const outcomes = new Set();
  for (let step = 1; ; step++) {
    const home = bench.emptyHome();
    if (!(await killedAt(step, 'import', home, file))) break;
    outcomes.add(holdsSeat(home));
    if (!holdsSeat(home)) await importSeat(home, file, { passphrase });
    const { node, sats } = await opened(home);
    await node.wallet.settleImport();
    expect([node.signer.pubkey, sats()]).toEqual([seat.node.signer.pubkey, 29]);
    expect(readdirSync(home.dir).filter((name) => name.includes('import'))).toEqual([]);
  }
  expect([...outcomes]).toEqual([false, true]);
});

test('protection killed at any step is completed when the home is next opened', SLOW, async () => {
  const mint = await testMint();
  let step = 1;
  for (; ; step++) {
    const home = await closedSeat(mint);
    if (!(await killedAt(step, 'protect', home))) break;
    const seat = await opened(home);
    expect(protectionOf(home).passphrase).toBe(true);
    for (const file of [home.storeFile, `${home.storeFile}-wal`].filter(existsSync)) {
      expect(readFileSync(file).includes('"secret"')).toBe(false);
    }
    expect(await spends(seat)).toBe('no error');
  }
  expect(step).toBeGreaterThan(3);
});
