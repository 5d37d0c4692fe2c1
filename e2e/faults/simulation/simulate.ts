// One seed: a storm of faults over a few trades, then calm, in which everything must settle.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onCommit } from '../../support/commits.ts';
import { homeAt } from '../../../main/home/home.ts';
import { Relay } from '../../../main/practice/relay/relay.ts';
import { Store } from '../../../main/home/store/store.ts';
// The wallet loads it on first use, which would take real time in the first seed only.
import '../../../main/wallet/core.ts';
import { testConfig } from '../../support/config.ts';
import { breachesOf, creditAgain } from '../invariants.ts';
import { startBuyer } from './buyer.ts';
import { buyer, GIT_BASE, MINTS, seller, service } from './cast.ts';
import { startLife } from './life.ts';
import { startMints } from './mints.ts';
import { createBackups, redeemWrongAmounts, withdraw, withdrawEverywhere } from './operator.ts';
import { resetEntropy } from './substitutes/entropy.ts';
import { createWorld, DEAD } from './world.ts';

const STORM_STEPS = 8;
const CALM_STEP_MS = 15_000;
const LONGEST_CALM_MS = 30 * 60_000;

const CAP_SATS = 300;

/** In a third of the seeds the buyer is a stranger, under a cap that not all of the jobs fit. */
const configs = [1, 3].flatMap((slots) =>
  [true, true, false].map((isNamed) =>
    testConfig({
      accepted_mints: MINTS,
      review: { seller_offer: false },
      privacy: { service_pubkey: service.pubkey, git_base: GIT_BASE },
      seller: {
        slots,
        rate_sats: 1,
        accept_offers_only_from: isNamed ? [buyer.pubkey] : [],
        accept_open_targeted: true,
        claim_open_pool: true,
        max_unpaid_sats: CAP_SATS,
        claim_award_timeout_secs: 60,
        max_offer_age_secs: 86_400,
        offer_backfill_secs: 86_400,
        session_idle_secs: 86_400,
      },
    }),
  ),
);

let breaches: string[] = [];
process.on('unhandledRejection', (error) => {
  if (error !== DEAD) breaches.push(`the seat would have crashed: ${error?.stack}`);
});

function setStage(world, seed) {
  const rate = () => world.pick([0, 0.03, 0.15]);
  resetEntropy();
  const config = world.pick(configs);
  const stage = {
    world,
    ...startMints(world),
    breaches,
    rates: { drop: rate(), repeat: rate(), reorder: rate(), mint: 5 * rate(), git: 5 * rate() },
    relay: new Relay({ file: ':memory:', clock: world, rateLimits: world.pick([false, true]) }),
    refs: new Map(),
    store: new Store(':memory:'),
    home: homeAt(mkdtempSync(join(tmpdir(), 'bx-'))),
    config,
    capSats: config.seller.accept_offers_only_from.length > 0 ? 0 : CAP_SATS,
    owesFee: world.pick([false, true]),
    seed,
    restored: false,
    computer: { skewMs: 0 },
  };
  return { ...stage, ...startBuyer(stage) };
}

/** Keeps a seat running on the stage, and does to it what happens to a laptop. */
function keepSeat(stage, plant) {
  const { world, store, relay, computer } = stage;
  const seat = { life: startLife(stage), mishap, crash };
  const crashRate = world.pick([0, 0.02, 0.08]);

  function crash(downMs) {
    seat.life.kill();
    world.after(downMs, () => {
      if (plant) creditAgain(store);
      seat.life = startLife(stage);
    });
  }
  onCommit(store, () => {
    if (!seat.life.clock.alive || !world.strikes('crash at a commit', crashRate)) return;
    crash(world.between(100, 5000));
    throw DEAD;
  });

  /** Returns how long the seat is away. */
  function mishap() {
    const { wires, clock } = seat.life;
    if (!clock.alive) return 0;
    const awayMs = world.pick([5000, 120_000, 2_400_000]);
    if (world.strikes('crash', 0.08)) return (crash(awayMs), awayMs);
    if (world.strikes('sleep', 0.08)) {
      wires.cutSockets({ silently: true });
      world.postpone(clock, awayMs);
      return awayMs;
    }
    if (world.strikes('connection dropped', 0.1)) wires.cutSockets();
    else if (world.strikes('connection silent', 0.05)) wires.cutSockets({ silently: true });
    else if (world.strikes('new challenge', 0.05)) relay.challenge();
    else if (world.strikes('clock set', 0.1)) {
      computer.skewMs = world.pick([-3600, -45, 0, 0, 45, 3600]) * 1000;
    }
    return 0;
  }
  return seat;
}

/** Gives what is still wrong once the seat has settled, or has had long enough to. */
async function settle(stage, seat) {
  const { world, isIdle } = stage;
  let unsettled = [];
  for (let waited = 0; waited < LONGEST_CALM_MS; waited += CALM_STEP_MS) {
    await world.pass(CALM_STEP_MS);
    const { slots, wallet, clock } = seat.life;
    if (clock.alive) redeemWrongAmounts(wallet);
    unsettled = [
      ...(isIdle() && clock.alive ? [] : ['the buyer is busy']),
      ...(slots.free === slots.total ? [] : ['a slot is still taken']),
    ];
    if (unsettled.length > 0) continue;
    unsettled = breachesOf({ ...stage, seller: seller.pubkey });
    if (unsettled.length === 0) break;
  }
  return unsettled;
}

async function play(stage, plant) {
  const { world, computer } = stage;
  const seat = keepSeat(stage, plant);
  const backups = world.pick([false, false, false, true]) && createBackups(stage);
  for (let step = 0; step < STORM_STEPS; step++) {
    await world.pass(world.between(1000, 20_000));
    if (backups) backups.take();
    const { clock, wallet } = seat.life;
    if (clock.alive && wallet.balance().totalSats > 0 && world.strikes('withdrawal', 0.4)) {
      withdraw(wallet, world.pick(MINTS)).catch(() => {});
    }
    await world.pass(seat.mishap());
  }
  world.stormy = false;
  computer.skewMs = 0;
  world.note('CALM');

  breaches.push(...(await settle(stage, seat)));
  if (breaches.length === 0 && backups && backups.canRestore()) {
    seat.crash(1000);
    backups.restore();
    world.tally.push('old backup restored');
    breaches.push(...(await settle(stage, seat)));
  }
  if (breaches.length === 0 && seat.life.wallet.balance().mints.every(({ sats }) => sats > 0)) {
    stage.mints[1].turnedBad = true;
    world.tally.push('one of two mints turned bad');
    await withdrawEverywhere(stage, seat.life.wallet);
  }
  if (stage.feePaid() > 0) world.tally.push('platform fee paid');

  let stopped = false;
  void seat.life.stop().then(() => (stopped = true));
  await world.pass(6000);
  if (!stopped) breaches.push('the seat did not stop');
  if (world.timersOf(seat.life.clock) > 0) breaches.push('a timer outlived the seat');
  seat.life.kill();
}

export async function simulate(seed, { trace = false, plant = false }) {
  breaches = [];
  const world = createWorld(seed, { trace });
  const stage = setStage(world, seed);
  await play(stage, plant).catch((error) => breaches.push(String(error.stack)));
  const endings = stage.jobs.map(({ offerId, claim, result, refusal, fate }) =>
    offerId
      ? `turn: ${(result ?? refusal) ? fate : 'unanswered'}`
      : `job: ${claim ? fate : 'unsold'}`,
  );
  for (const part of [stage.relay, stage.store, ...stage.mints.map(({ mint }) => mint.records)])
    part.close();
  rmSync(stage.home.dir, { recursive: true });
  return { breaches, tally: [...world.tally, ...endings], digest: world.digest() };
}
