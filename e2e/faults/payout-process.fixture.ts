// Pays an invoice, or else the platform fee, and is killed at the nth point on the way.
import { setTimeout as delay } from 'node:timers/promises';
import { systemClock } from '../../main/platform/clock.ts';
import { silentLog } from '../../main/platform/log.ts';
import { noCipher } from '../../main/home/store/cipher.ts';
import { Store } from '../../main/home/store/store.ts';
import { createWallet } from '../../main/wallet/wallet.ts';
import { testConfig } from '../support/config.ts';
import { dieAtPoint } from './kill-points.ts';

const { file, key, mint, point, invoice, feeEndpoint } = JSON.parse(process.env.ORDER);
const store = new Store(file);
const wallet = createWallet({
  store,
  feeEndpoint,
  secretKey: Buffer.from(key, 'hex'),
  cipher: noCipher,
  clock: systemClock,
  log: silentLog,
  config: () => testConfig({ accepted_mints: [mint] }),
});
dieAtPoint(store, point);
if (invoice) await wallet.withdraw((await wallet.quoteWithdrawal({ to: invoice })).id);
else wallet.start();
while (wallet.balance().feeOwedSats > 0) await delay(10);
await wallet.stop();
