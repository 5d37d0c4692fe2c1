// This runs inside a loopback-only network namespace.
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { queryCopy } from '../../main/home/archive/reference-home.ts';
import { SAMPLE_TASK } from '../../main/practice/scripted-work.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { dropFrames, eventOfKind } from '../support/faults.ts';
import { startReferenceMarket } from '../support/reference/market.ts';
import * as peers from '../support/reference/peers.ts';

function stateOf(dir) {
  return ['.', ...readdirSync(dir, { recursive: true })].map((name) => {
    const stats = lstatSync(join(dir, name));
    const bytes = stats.isFile() ? readFileSync(join(dir, name)) : '';
    return [name, stats.mtimeMs, createHash('sha256').update(bytes).digest('hex')].join();
  });
}

/** The reference redeems one payment and never hears of a second. Then Boxseat takes over. */
export async function importEarningSeat(stage) {
  const market = await startReferenceMarket(stage);
  const buyer = await peers.startReferenceBuyer(market);
  const source = market.makeSellerHome('seller', buyer.pubkey);
  const reference = await peers.startReferenceSeller(market, source);
  async function hire(sats) {
    const offerId = await buyer.post({ task: SAMPLE_TASK, sats, seller: source.pubkey });
    await market.eventAbout(offerId, KIND.receipt);
  }
  await hire(100);
  let looks = 0;
  await stage.until(
    'the reference to redeem',
    () => {
      const scratch = stage.folder(`look-${looks++}`);
      return queryCopy(join(source.dir, 'seller.sqlite'), scratch, 'SELECT 1 FROM receipts').length;
    },
    250,
  );
  const deliverWraps = dropFrames(market.server.relay, eventOfKind(KIND.wrap));
  await hire(57);

  const home = { dir: join(stage.folder('boxseat'), 'seat'), pubkey: source.pubkey };
  const boxseat = peers.boxseatAt(market, home);
  const whileRunning = await boxseat.json('import', source.dir).catch(({ message }) => message);
  await reference.stop('SIGKILL');
  deliverWraps();

  const before = stateOf(source.dir);
  const report = await boxseat.json('import', source.dir);
  const after = stateOf(source.dir);
  const held = await boxseat.json('wallet', 'held');
  const seller = boxseat.start('seller', '--non-interactive');
  const balance = await stage.until(
    'the payments to be sorted out',
    async () => {
      const found = await boxseat.json('wallet', 'balance');
      return found.total_sats > report.total_sats && found.held_sats === 0 && found;
    },
    250,
  );
  await seller.stop();
  const { token } = await boxseat.json('wallet', 'send', String(balance.total_sats));
  return { pubkey: source.pubkey, whileRunning, before, after, report, held, balance, token };
}
