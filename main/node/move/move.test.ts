import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../../../e2e/support/temp.ts';
import { testMint } from '../../../e2e/fixtures/wallet.fixture.ts';
import { approveDestination } from '../../home/archive/destination.ts';
import { beginMove, exportMove, retire, sealMove } from './move-steps.ts';
import * as bench from '../../../e2e/fixtures/move.fixture.ts';
import { abortMove, moveSeat, moveState } from './move.ts';

const { codeOf, imported, LOCK, newFile, opened, seatWith } = bench;

async function exported() {
  const mint = await testMint();
  const [seat, file] = [await seatWith(21, mint), newFile()];
  const id = beginMove(seat.node, approveDestination(seat.home, file));
  sealMove(seat.node, id);
  await exportMove(seat.node, seat.keys, id, LOCK);
  return { ...seat, mint, file, id };
}

test('a step of an aborted move changes nothing in the next one', async () => {
  const { node, keys, home, file, id: first } = await exported();
  const underWay = codeOf(exportMove(node, keys, first, LOCK));
  abortMove(node);
  beginMove(node, approveDestination(home, file));
  expect(await underWay).toBe('move_aborted');
  expect(await codeOf(() => sealMove(node, first))).toBe('move_aborted');
  expect(await codeOf(retire(node, first))).toBe('move_aborted');
  expect(moveState(node.store).phase).toBe('draining');
  expect(fs.readdirSync(dirname(file))).toEqual([]);
});

test('an aborted move leaves no hold, and retirement cannot be switched off', async () => {
  const { node, keys, home, file } = await exported();
  expect(await codeOf(node.wallet.send({ sats: 1 }))).toBe('retired');
  abortMove(node);
  await node.stop();
  const again = await opened(home);
  expect(moveState(again.node.store)).toBeUndefined();
  expect(await codeOf(again.node.wallet.send({ sats: 1 }))).toBe('no error');
  await moveSeat(again.node, keys, { file, ...LOCK });
  expect(await codeOf(() => abortMove(again.node))).toBe('already_moved');
  expect(await codeOf(again.node.wallet.send({ sats: 1 }))).toBe('retired');
});

test('no seat, a copied home and a retired one cannot be moved', async () => {
  expect(await codeOf(opened(bench.emptyHome()))).toBe('no_key');
  const { node, keys, home, file } = await exported();
  await node.stop();
  const copy = bench.emptyHome();
  fs.cpSync(home.dir, copy.dir, { recursive: true });
  const moves = ({ node: from }, to) => codeOf(moveSeat(from, keys, { file: to, ...LOCK }));
  expect(await moves(await opened(copy), newFile())).toBe('move_not_ours');
  const holder = await opened(home);
  expect(await moves(holder, file)).toBe('no error');
  expect(await moves(holder, newFile())).toBe('already_moved');
});

test('a payment after the archive was verified blocks the cut-over until it is in one', async () => {
  const { node, keys, mint, file, id } = await exported();
  node.wallet.acceptPayment(await bench.paymentTo(node.signer.pubkey, mint, 9));
  expect(await codeOf(retire(node, id))).toBe('move_outdated');
  expect(fs.existsSync(file)).toBe(false);
  await exportMove(node, keys, id, LOCK);
  await retire(node, id);
  const moved = await imported(file);
  await moved.node.wallet.reconcile();
  expect([moved.sats(), node.wallet.balance().totalSats]).toEqual([30, 21]);
});

test('so do changed settings and a changed archive', async () => {
  const { node, keys, file, id } = await exported();
  node.saveSettings({ seller: { rate_sats: 7 } });
  expect(await codeOf(retire(node, id))).toBe('move_outdated');
  await exportMove(node, keys, id, LOCK);
  fs.appendFileSync(join(dirname(file), fs.readdirSync(dirname(file))[0]), 'x');
  expect(await codeOf(retire(node, id))).toBe('move_outdated');
});

test('nothing is written to a folder that was swapped after it was chosen', async () => {
  const { node, keys, home } = await seatWith(0, await testMint());
  const [chosen, other] = [join(tempDir(), 'disk'), tempDir()];
  fs.mkdirSync(chosen);
  const id = beginMove(node, approveDestination(home, join(chosen, 'seat.age')));
  sealMove(node, id);
  fs.renameSync(chosen, `${chosen}-gone`);
  fs.symlinkSync(other, chosen);
  expect(await codeOf(exportMove(node, keys, id, LOCK))).toBe('destination_changed');
  expect([...fs.readdirSync(other), ...fs.readdirSync(`${chosen}-gone`)]).toEqual([]);
});

test('an abort ends a move that waits for work', async () => {
  const { node, keys } = await seatWith(0, await testMint());
  node.slots.tryTake('a local mission');
  const moving = codeOf(moveSeat(node, keys, { file: newFile(), ...LOCK }));
  expect(moveState(node.store).phase).toBe('draining');
  abortMove(node);
  expect(await moving).toBe('move_aborted');
});

test('a retired copy can still be exported, and what it exports is not retired', async () => {
  const seat = await exported();
  await retire(seat.node, seat.id);
  const { node } = await imported(await bench.backupOf(seat));
  expect(moveState(node.store)).toBeUndefined();
  expect(await codeOf(node.wallet.send({ sats: 21 }))).toBe('no error');
});
