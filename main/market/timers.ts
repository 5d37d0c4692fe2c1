import { type Cancel, every } from '../platform/clock.ts';
import type { SeatContext } from './context.ts';
import { refreshPricingHolds, type SeatPricingParts } from './pricing/seat-pricing.ts';
import { pruneOldEvents, type PruneParts } from './prune.ts';
import { isWithinHours } from './working-hours.ts';

type TimerParts = Pick<
  SeatContext,
  'store' | 'clock' | 'config' | 'freeDiskBytes' | 'holds' | 'record'
> &
  PruneParts &
  SeatPricingParts;

const TICK_MS = 2000;
const POLL_MS = 60_000;
const PRUNE_MS = 10 * 60_000;
// A tick this late, or early, means that the computer slept or its clock was set.
const TIME_JUMP_MS = 30_000;
const LEAST_FREE_BYTES = 64 * 1024 * 1024;

/** A `Reason` under this name in the store retires the seat for good. */
export const RETIRED = 'retired';

export interface TimedWork {
  tick: () => void;
  poll: () => void;
  wake: () => void;
  /** The disk takes writes again: pick up whatever could not be recorded. */
  recover: () => void;
}

/** The seat's timers. */
export function startTimers(context: TimerParts, work: TimedWork): Cancel {
  const { clock } = context;
  let lastTickAt = clock.now();
  let moreToPrune = true;

  const tick = () => {
    const jumped = Math.abs(clock.now() - lastTickAt - TICK_MS) > TIME_JUMP_MS;
    lastTickAt = clock.now();
    if (jumped) work.wake();
    refreshHolds(context);
    work.tick();
    if (moreToPrune) context.record(() => (moreToPrune = pruneOldEvents(context)));
  };

  let wasStuck = context.holds.has('disk_unwritable');
  const recoverIfFreed = () => {
    const freed = wasStuck && !context.holds.has('disk_unwritable');
    wasStuck = context.holds.has('disk_unwritable');
    if (freed) work.recover();
  };

  const timers = [
    context.holds.onChange(recoverIfFreed),
    context.store.onChange(({ topic }) => {
      if (topic === 'profit') refreshPricingHolds(context);
    }),
    every(clock, TICK_MS, tick),
    every(clock, POLL_MS, work.poll),
    every(clock, PRUNE_MS, () => context.pricing.bills.bookSubscriptions()),
    every(clock, PRUNE_MS, () => (moreToPrune = true)),
  ];
  return () => timers.forEach((cancel) => cancel());
}

/** Holds that follow from the time, the disk and the store rather than from an event. */
export function refreshHolds(context: TimerParts): void {
  const { holds, clock, store } = context;
  const hours = context.config().seller.working_hours;
  holds.set('outside_hours', hours !== undefined && !isWithinHours(hours, new Date(clock.now())));
  holds.set('retired', store.fact(RETIRED) !== undefined);
  refreshPricingHolds(context);
  const writable = () =>
    !holds.has('disk_unwritable') || context.record(() => store.setFact('write-test', clock.now()));
  holds.set('disk_unwritable', context.freeDiskBytes() < LEAST_FREE_BYTES || !writable());
}
