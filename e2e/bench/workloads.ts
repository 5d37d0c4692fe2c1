import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { KIND } from '../../main/protocol/kinds.ts';
import { readOffer } from '../../main/protocol/offer.ts';
import { Offers } from '../../main/market/offers.ts';
import { publicRepo } from '../support/public-repo.ts';

/** A contribution's pins for a repository of 4 KB source-like files that do not compress away. */
export async function largeBase(server, owner: string, fileCount: number) {
  const line = (seed) => `export const v = '${createHash('sha256').update(seed).digest('hex')}';\n`;
  const file = (_, n) => [
    `src/${n % 97}/module-${n}.js`,
    Array.from({ length: 48 }, (_, row) => line(`${n}:${row}`)).join(''),
  ];
  const files = Object.fromEntries(Array.from({ length: fileCount }, file));
  const { url, branch, oid } = await publicRepo(server, files, `large-${fileCount}`);
  return { owner, cloneUrl: url, baseBranch: branch, baseOid: oid };
}

export function residentMiB(pid: number) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

export const openFiles = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;

export function nextHeartbeat(relay, pubkey: string) {
  return new Promise((resolve) => {
    const stop = relay.onEvent((event) => {
      const accepting = event.tags.some((tag) => tag.join() === 'accepting,y');
      if (event.kind !== KIND.heartbeat || event.pubkey !== pubkey || !accepting) return;
      stop();
      resolve(performance.now());
    });
  });
}

/** Fills a stopped seat's store with skipped offers. They are copies of one, under new ids. */
export function storeOffers(store, buyer, count: number) {
  const offers = new Offers(store);
  const original = readOffer(buyer.offer('00'.repeat(32))).value;
  const reason = { code: 'other_seller', sentence: 'It is addressed to another seller.' };
  store.transaction(() => {
    for (let n = 0; n < count; n++) {
      const id = createHash('sha256').update(String(n)).digest('hex');
      offers.add(
        { ...original, id, event: { ...original.event, id } },
        { verdict: 'skipped', reason },
      );
    }
  });
}
