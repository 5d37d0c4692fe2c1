import { buildAward, paymentText } from '../../main/protocol/buyer/decisions.ts';
import { buildOffer } from '../../main/protocol/buyer/offer.ts';
import { createSigner, generateSecretKey } from '../../main/protocol/events.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { readOffer } from '../../main/protocol/offer.ts';
import { makeWrap } from '../../main/protocol/wrap.ts';

const PATIENCE_MS = 120_000;

/**
 * A buyer that lives inside the relay. It times a seller from the moment that the relay sends an
 * event to the moment that the answer reaches the relay, so the relay's own work is left out.
 */
export function timedBuyer(relay, signer = createSigner(generateSecretKey())) {
  const sign = ({ draft }) => signer.sign({ ...draft, created_at: Math.floor(Date.now() / 1000) });
  let offersMade = 0;

  function offer(seller: string, terms = {}) {
    const deadline = Math.floor(Date.now() / 1000) + 3600;
    const task = `Write note number ${++offersMade}`;
    return sign(
      buildOffer({ signer }, { lane: 'v1', task, amount: 100, deadline, target: seller, ...terms }),
    );
  }

  function exchange(question, offerId: string, answerKind: number, ahead = []) {
    return new Promise((resolve, reject) => {
      let sentAt;
      const timer = setTimeout(
        () => reject(new Error(`No event of kind ${answerKind} came.`)),
        PATIENCE_MS,
      );
      const stop = relay.intercept(({ direction, message }, pass) => {
        const event = message[0] === 'EVENT' ? message.at(-1) : undefined;
        if (direction === 'out' && event?.id === question.id) sentAt ??= performance.now();
        if (
          direction === 'in' &&
          event?.kind === answerKind &&
          event.tags.some(([, id]) => id === offerId)
        ) {
          resolve({ ms: performance.now() - sentAt, event });
          clearTimeout(timer);
          stop();
        }
        pass();
      });
      relay.injectAll([...ahead, question]);
    });
  }

  /** One job to its result. `ahead` are events that the relay sends just before the offer. */
  async function hire(seller: string, { ahead = [], ...terms } = {}) {
    const posted = offer(seller, terms);
    const claim = await exchange(posted, posted.id, KIND.claim, ahead);
    const award = sign(buildAward(readOffer(posted).value, { id: claim.event.id, seller }));
    return {
      offerId: posted.id,
      claimMs: claim.ms,
      award: async () => (await exchange(award, posted.id, KIND.result)).ms,
    };
  }

  const pay = (seller: string, payload) =>
    relay.inject(makeWrap(signer, seller, paymentText(payload), Math.floor(Date.now() / 1000)));

  return { pubkey: signer.pubkey, offer, hire, pay };
}
