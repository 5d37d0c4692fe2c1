// One run of the seat, from its start to its death: the real seat, wallet, missions and pusher.
import { sleep } from '../../../main/platform/clock.ts';
import { Slots } from '../../../main/platform/slots.ts';
import { HOSTED_MARKET } from '../../../main/home/config/hosted-market.ts';
import { Pusher } from '../../../main/git/push.ts';
import { createMissions } from '../../../main/missions/missions.ts';
import { sha256Hex } from '../../../main/protocol/hashes.ts';
import { RelayConnection } from '../../../main/market/relay/connection.ts';
import { createPricing } from '../../../main/market/pricing/pricing.ts';
import { debtTermsOf } from '../../../main/market/descriptions.ts';
import { createSeat } from '../../../main/market/seat.ts';
import { noCipher } from '../../../main/home/store/cipher.ts';
import { createWallet } from '../../../main/wallet/wallet.ts';
import { FEE_ORIGIN, seller, sellerKey } from './cast.ts';
import { plugged } from './substitutes/transports.ts';
import { createWires } from './wires.ts';
import { DEAD } from './world.ts';

const AGENT = { id: 'claude', name: 'claude', family: 'claude-code', state: 'healthy' };
const UNPAID_WORK = `SELECT total(amount) - (SELECT total(price_sats) FROM wallet_credits) AS sats
  FROM turns WHERE state = 'awarded' OR delivered_at NOT NULL`;
const nothing = async () => {};

/** The store as a process sees it: gone, from the moment that it is killed. */
function whileAlive(store, clock) {
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(store));
  const guard = (name) => [
    name,
    (...args) => {
      if (!clock.alive) throw DEAD;
      return store[name](...args);
    },
  ];
  const onChange = (listener) => store.onChange((change) => clock.alive && listener(change));
  return { ...Object.fromEntries(methods.map(guard)), onChange };
}

/** There are no files: each run of an agent leaves a different commit, as a real one would. */
function pretendDelivery(base, world) {
  const pusher = new Pusher(base, '');
  const repo = {
    assertParents: nothing,
    origin: async () => ({}),
    reviewRisks: async () => [],
    whyUnpayable: async () => [],
    changes: async () => [{ path: 'out.txt', status: 'added' }],
    commit: async () => sha256Hex('kept for the operator').slice(0, 40),
  };
  const pushSaved = (_id, commit, to, limit) =>
    pusher.push({ repo, commit, to, attempt: base.clock.wires.push }, limit);
  return {
    pushSaved,
    repo: () => repo,
    verify: async () => 'Verified.\n',
    provision: (_repository, { signal }) => sleep(base.clock, 500, signal),
    checkRemote: nothing,
    discardWork: nothing,
    forget: nothing,
    snapshotLeftWork: nothing,
    openWorkspace: async (spec) => ({
      snapshot: async () => ({ tree: 'tree', unchanged: false, leftOut: [], leftovers: [] }),
      commit: async (_snapshot, { task }) =>
        sha256Hex(`${task} ${world.between(1, 3)}`).slice(0, 40),
      push: (commit, to) => pushSaved(spec.missionId, commit, to, spec),
      notices: [],
      whyUndeliverable: async () => [],
      box: { close: nothing },
      close: nothing,
    }),
  };
}

export function startLife(stage) {
  const { world, config, computer, jobs, home, breaches } = stage;
  const clock = {
    alive: true,
    wires: undefined,
    now: () => world.now() + computer.skewMs,
    after: (ms, action) => (clock.alive ? world.after(ms, action, clock) : () => {}),
  };
  const wires = (plugged.wires = clock.wires = createWires(stage, clock));
  const store = whileAlive(stage.store, clock);
  const say = (line) => world.note(`log ${line}`);
  const log = { info: say, warn: say };
  const base = { store, clock, log, home, signer: seller, config: () => config };
  const slots = new Slots(config.seller.slots);
  const delivery = pretendDelivery(base, world);
  const agents = {
    statuses: () => [AGENT],
    capabilities: () => [],
    onChange: () => () => {},
    openConversation: () => ({
      close: nothing,
      async turn({ recap, signal }) {
        const { awardId, fate, id, result, before } = jobs.find(({ task }) =>
          recap.startsWith(`${task}\n`),
        );
        if (!awardId) breaches.push(`an agent ran on ${id} with no award`);
        if (result) breaches.push(`${id} was done again`);
        if (before && !store.get('SELECT 1 FROM wallet_credits WHERE offer_id = ?', before.id))
          breaches.push(`${id} began before the turn before it was paid`);
        const unpaid = store.get(UNPAID_WORK).sats;
        if (stage.capSats && !stage.restored && unpaid > stage.capSats) {
          breaches.push(`${unpaid} sats of unpaid work passed the cap`);
        }
        await sleep(clock, world.between(1000, 20_000), signal).catch(() => {});
        const failure = fate === 'agent fails' && { code: 'agent_error', sentence: 'It broke.' };
        return { failure, lastMessage: '', usage: { wallTimeMs: 1 } };
      },
    }),
  };
  const redact = (text) => text;
  const sandbox = { toolchains: { describe: async () => '' } };
  const missions = createMissions({ ...base, sandbox, slots, agents, delivery, redact });
  const wallet = createWallet({
    ...base,
    secretKey: sellerKey,
    cipher: noCipher,
    feeEndpoint: `${FEE_ORIGIN}/fee`,
    jobTerms(offerId) {
      const terms = debtTermsOf(store, offerId);
      return terms && { ...terms, owesPlatformFee: stage.owesFee };
    },
  });
  const seat = createSeat({
    ...base,
    slots,
    agents,
    delivery,
    missions,
    wallet,
    hosted: HOSTED_MARKET,
    relay: new RelayConnection({ ...base, url: config.relay_url }),
    safeForStrangers: () => true,
    owesPlatformFee: () => stage.owesFee,
    pricing: createPricing({ ...base, owesPlatformFee: () => stage.owesFee }),
    freeDiskBytes: () => 2 ** 40,
  });
  clock.after(0, () => {
    seat.start();
    wallet.start();
  });

  return {
    wires,
    wallet,
    clock,
    slots,
    kill() {
      clock.alive = false;
      world.cancelAll(clock);
      wires.cutSockets();
    },
    async stop() {
      await Promise.all([seat.stop(), missions.stop()]);
      await Promise.all([seat.idle(), wallet.stop()]);
    },
  };
}
