// A process that settles a store's open transfers and is killed at its nth commit.
import { testConfig } from '../../e2e/support/config.ts';
import { systemClock } from '../common/clock.ts';
import { silentLog } from '../common/log.ts';
import { noCipher } from '../store/cipher.ts';
import { Store } from '../store/store.ts';
import { createWallet } from './wallet.ts';

const [file, key, mint, lastCommit] = process.argv.slice(2);
const store = new Store(file);
let commits = 0;
store.onCommit(() => {
  if (++commits === Number(lastCommit)) process.kill(process.pid, 'SIGKILL');
});
await createWallet({
  store,
  secretKey: Buffer.from(key, 'hex'),
  cipher: noCipher,
  clock: systemClock,
  log: silentLog,
  config: () => testConfig({ accepted_mints: [mint] }),
}).reconcile();
