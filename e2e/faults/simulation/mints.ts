// The mints of one seed, with their own count of what they owe, and the platform fee's address.
import { hashToCurve } from './substitutes/cashu.ts';
import { playInvoice } from '../../../main/practice/mint/invoice.ts';
import { PlayLightning } from '../../../main/practice/mint/lightning.ts';
import { total } from '../../../main/practice/mint/mint.ts';
import { mintRoutes } from '../../../main/practice/mint/routes.ts';
import { FEE_ORIGIN, MINTS, newMint } from './cast.ts';

function startMint(world, url) {
  const mint = newMint(url);
  const lightning = new PlayLightning(mint);
  const [sign, mark, melt] = [
    mint.sign.bind(mint),
    mint.mark.bind(mint),
    lightning.melt.bind(lightning),
  ];
  const shown = new Map();
  const quotes = new Set();
  let signedSats = 0;
  const place = {
    url,
    mint,
    routes: mintRoutes(mint, lightning),
    turnedBad: false,
    keptChange: false,
    /** What it has signed for the seat, less what the seat has spent. Buyers' ecash is locked. */
    owedToSeat() {
      const spent = [...shown.values()].filter(
        ({ secret }) =>
          !secret.startsWith('[') &&
          mint.stateOf(hashToCurve(Buffer.from(secret)).toHex(true)) === 'SPENT',
      );
      return signedSats - total(spent);
    },
    invoicesPaid: () =>
      [...quotes].map((id) => lightning.quote('melt', id)).filter(({ state }) => state === 'PAID'),
  };

  mint.sign = (outputs) => {
    const signatures = sign(outputs);
    signedSats += total(signatures);
    return signatures;
  };
  mint.mark = (inputs, state) => {
    for (const input of inputs) shown.set(input.secret, input);
    mark(inputs, state);
  };
  lightning.melt = (id, inputs, blanks) => {
    const isSlow = world.strikes('Lightning slow', 0.25);
    const fails = world.strikes('Lightning fails', 0.15);
    const cheats =
      place.turnedBad || (url !== MINTS[0] && world.strikes('mint keeps the change', 0.3));
    const ending = fails ? 'UNPAID' : 'PAID';
    lightning.outcome = isSlow ? 'PENDING' : ending;
    const answer = melt(id, inputs, cheats ? [] : blanks);
    quotes.add(id);
    place.keptChange ||= cheats;
    if (!isSlow) return answer;
    world.after(world.between(1000, 90_000), () => {
      if (mint.keysets.length === 1 && world.strikes('keys rotated in mid-payment', 0.5)) {
        mint.rotate({ seed: `${url} again` });
      }
      lightning.land(id, ending);
    });
    return answer;
  };
  return place;
}

export function startMints(world) {
  const mints = MINTS.map((url) => startMint(world, url));
  const feeInvoices = new Set();
  return {
    mints,
    feePaid: () =>
      total(
        mints
          .flatMap((one) => one.invoicesPaid())
          .filter(({ request }) => feeInvoices.has(request)),
      ),
    answerAsFeeAddress({ pathname, searchParams }) {
      const terms = { tag: 'payRequest', minSendable: 1000, maxSendable: 1e9 };
      if (pathname !== '/invoice') return { ...terms, callback: `${FEE_ORIGIN}/invoice` };
      const pr = playInvoice({ sats: searchParams.get('amount') / 1000, expirySecs: 31 });
      feeInvoices.add(pr);
      return { pr };
    },
  };
}
