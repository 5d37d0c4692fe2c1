import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { testKey, testServer } from '../../e2e/support/practice.ts';
import { skippingClock } from '../../e2e/support/skipping-clock.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { unixNow } from '../common/clock.ts';
import { Listeners } from '../common/listeners.ts';
import { Slots } from '../common/slots.ts';
import { HOSTED_MARKET } from '../config/hosted-market.ts';
import { buildAward } from '../protocol/buyer/decisions.ts';
import { buildOffer } from '../protocol/buyer/offer.ts';
import { KIND } from '../protocol/kinds.ts';
import { readOffer } from '../protocol/offer.ts';
import { readTradeEvent } from '../protocol/trade-event.ts';
import { makeWrap } from '../protocol/wrap.ts';
import { RelayConnection } from '../relay/connection.ts';
import { Store } from '../store/store.ts';
import { createSeat } from './seat.ts';

export const MINT = 'https://127.0.0.1:9';
export const COMMIT = 'c0'.repeat(20);
export const PUSHED = { kind: 'pushed', commit: COMMIT, usage: { wallTimeMs: 1 }, reviewRisks: [] };

export const tagOf = (event, name) => event?.tags.find(([first]) => first === name)?.[1];

/** An engine whose missions end when the test says so. */
function handDrivenMissions() {
  const orders = [];
  const outcomes = new Map();
  const runs = [];
  const outcomeOf = (id) => outcomes.get(id) ?? outcomes.set(id, Promise.withResolvers()).get(id);
  let shutdown = Promise.withResolvers();
  return {
    orders,
    runs,
    openMarketMission: (order) => (orders.push(order), order.offerId),
    runMarketMission: (id) => (
      runs.push(id),
      Promise.race([outcomeOf(id).promise, shutdown.promise])
    ),
    abandon() {},
    finish: (offer, outcome = PUSHED) => outcomeOf(offer.id).resolve(outcome),
    stop() {
      shutdown.promise.catch(() => {});
      shutdown.reject(new Error('shutting down'));
      shutdown = Promise.withResolvers();
    },
  };
}

/** A buyer whose every event the test chooses. */
function handDrivenBuyer({ server, clock, seller, privacy }) {
  const { signer, pubkey } = testKey();
  const party = { signer, ...privacy };
  const sign = ({ draft }, edit = (tags) => tags) =>
    signer.sign({ ...draft, tags: edit(draft.tags), created_at: unixNow(clock) });
  const send = (event) => (server.relay.inject(event), event);
  const wrap = (text) => makeWrap(signer, seller, text, unixNow(clock));
  const fromSeat = (kind, offer) =>
    server.relay.events({ kinds: [kind], authors: [seller], '#e': [offer.id] });
  let offersMade = 0;

  /** Signed and not yet sent. `edit` changes its tags. */
  function draftOffer({ edit, ...terms } = {}) {
    const defaults = { lane: 'v1', task: `Task ${++offersMade}`, amount: 100, target: seller };
    const outgoing = buildOffer(party, { ...defaults, deadline: unixNow(clock) + 3600, ...terms });
    const event = sign(outgoing, edit);
    const taskWrap = outgoing.envelope && wrap(outgoing.envelope.text);
    return { ...readOffer(event).value, id: event.id, event, taskWrap };
  }

  async function awaited(kind, offer) {
    await expect.poll(() => fromSeat(kind, offer)).not.toEqual([]);
    return readTradeEvent(fromSeat(kind, offer)[0], offer).value;
  }

  const buyer = {
    party,
    pubkey,
    sign,
    send,
    wrap,
    draftOffer,
    fromSeat,
    claimOn: (offer) => awaited(KIND.claim, offer),
    resultOf: (offer) => awaited(KIND.result, offer),
    feedbackOn: (offer) =>
      fromSeat(KIND.feedback, offer).map(
        (event) => `${tagOf(event, 'status')} ${tagOf(event, 'reason_code')}`,
      ),
    post(terms) {
      const offer = draftOffer(terms);
      if (offer.taskWrap) send(offer.taskWrap);
      send(offer.event);
      return offer;
    },
    award: async (offer) => send(sign(buildAward(offer, await buyer.claimOn(offer)))),
  };
  return buyer;
}

/** The real seat on a real relay and store, with the engine, the agents and the wallet hand-driven. */
export async function seatBench({
  seller = {},
  start = true,
  parts = {},
  serverOptions = {},
} = {}) {
  const clock = skippingClock();
  const service = testKey();
  const server = await testServer({ clock, ...serverOptions });
  const { signer, pubkey } = testKey();
  const privacy = { servicePubkey: service.pubkey, gitBase: server.gitBase };
  const newBuyer = () => handDrivenBuyer({ server, clock, seller: pubkey, privacy });
  const buyer = newBuyer();
  const config = testConfig({
    relay_url: server.relayUrl,
    accepted_mints: [MINT],
    privacy: { service_pubkey: service.pubkey },
    seller: { accept_offers_only_from: [buyer.pubkey], ...seller },
  });
  const store = new Store(join(tempDir(), 'boxseat.sqlite'));
  const agentChanges = new Listeners();
  const bench = {
    clock,
    server,
    service,
    signer,
    pubkey,
    buyer,
    newBuyer,
    config,
    store,
    missions: handDrivenMissions(),
    agents: [{ id: 'claude', name: 'claude', family: 'claude-code', state: 'healthy' }],
    payments: [],
    fetched: [],
    logged: [],
    notices: [],
    seat: undefined,
    credit: undefined,

    setAgentState(state) {
      bench.agents[0].state = state;
      agentChanges.emit();
    },
    /** The offer's trade state, or else the code of its decision. */
    fateOf({ id }) {
      const row = bench.seat.offer(id);
      return row?.trade?.state ?? row?.decision.code;
    },
    reaches: (offer, fate) => expect.poll(() => bench.fateOf(offer)).toBe(fate),
    heartbeat: () => server.relay.events({ kinds: [KIND.heartbeat], authors: [pubkey] })[0],
    /** Once this has been decided, so has everything that the relay sent before it. */
    settled: () => bench.reaches(buyer.post({ target: service.pubkey }), 'other_seller'),

    async delivered(terms) {
      const offer = buyer.post(terms);
      await buyer.award(offer);
      bench.missions.finish(offer);
      return { offer, claim: await buyer.claimOn(offer), result: await buyer.resultOf(offer) };
    },

    async start() {
      const log = {
        info: (line) => bench.logged.push(line),
        warn: (line) => bench.logged.push(line),
      };
      const seat = createSeat({
        store,
        clock,
        log,
        signer,
        config: () => config,
        hosted: HOSTED_MARKET,
        relay: new RelayConnection({ url: server.relayUrl, signer, clock, log }),
        slots: new Slots(config.seller.slots),
        agents: {
          statuses: () => bench.agents,
          capabilities: () => ['node'],
          onChange: agentChanges.add,
        },
        missions: bench.missions,
        wallet: {
          acceptPayment: (payment) => bench.payments.push(payment),
          onCredit: (listener) =>
            (bench.credit = (credit) => store.transaction(() => listener(credit))),
          takeDateToReadAgain: () => undefined,
          cannotCoverMintFee: () => false,
        },
        delivery: {
          prefetch: async (sources) => void bench.fetched.push(sources),
          provision: async () => {},
          checkRemote: async () => {},
        },
        checks: { whyUnavailable: () => undefined },
        safeForStrangers: () => true,
        owesPlatformFee: () => false,
        freeDiskBytes: () => 2 ** 40,
        ...parts,
      });
      seat.onNotice((notice) => bench.notices.push(notice));
      bench.seat = seat;
      seat.start();
      await bench.settled();
    },

    async stop() {
      const stopped = bench.seat?.stop();
      bench.missions.stop();
      await Promise.all([stopped, bench.seat?.idle()]);
    },
  };
  onTestFinished(() => bench.stop());
  if (start) await bench.start();
  return bench;
}
