// This runs inside a loopback-only network namespace.
import { readFileSync } from 'node:fs';
import { setDefaultCACertificates } from 'node:tls';
import { readKey } from '../../main/home/key.ts';
import { homeAt } from '../../main/home/home.ts';
import { loadConfig } from '../../main/home/config/load.ts';
import { systemClock } from '../../main/platform/clock.ts';
import { silentLog } from '../../main/platform/log.ts';
import { noCipher } from '../../main/home/store/cipher.ts';
import { Store } from '../../main/home/store/store.ts';
import { createWallet } from '../../main/wallet/wallet.ts';
import { startReferenceMarket } from '../support/reference/market.ts';
import { referenceAt } from '../support/reference/peers.ts';

export async function takeOverReferenceWallet(stage) {
  const market = await startReferenceMarket(stage);
  setDefaultCACertificates([readFileSync(market.caFile, 'utf8')]);
  const [ours, theirs] = [market.makeHome('ours'), market.makeHome('theirs')];
  async function fund(sats) {
    const { run } = referenceAt(market, ours);
    const quote = /status=needs_payment.* quote_id=(\S+)/.exec(await run('wallet', 'mint', sats));
    if (quote) await run('wallet', 'mint-complete', quote[1]);
  }
  await fund('100');
  await market.mint.rotate({ shortId: true });
  await fund('23');

  const home = homeAt(ours.dir);
  const wallet = createWallet({
    store: new Store(home.storeFile),
    secretKey: readKey(home),
    cipher: noCipher,
    clock: systemClock,
    log: silentLog,
    config: () => loadConfig(home).config,
  });
  const [restored] = await wallet.restore();
  const friend = referenceAt(market, theirs);
  await friend.run('wallet', 'receive', (await wallet.send({ sats: 40 })).token);
  const [token] = /cashu[AB]\S+/.exec(await friend.run('wallet', 'send', '15'));
  await wallet.receive(token);
  return { restored, totalSats: wallet.balance().totalSats };
}
