import { type Cancel, every } from '../platform/clock.ts';
import type { Desk } from './desk.ts';
import { forgetOldNews } from './forgetting.ts';
import { isWithinHours } from './working-hours.ts';

const TICK_MS = 2000;
const POLL_MS = 60_000;
const FORGET_MS = 10 * 60_000;
// A tick this late, or early, means that the computer slept or its clock was set.
const TIME_JUMP_MS = 30_000;
const LEAST_FREE_BYTES = 64 * 1024 * 1024;

/** A `Reason` under this name in the store retires the seat for good. */
export const RETIRED = 'retired';

export interface Chores {
  tick: () => void;
  poll: () => void;
  wake: () => void;
  /** The disk takes writes again: pick up whatever could not be recorded. */
  recover: () => void;
}

/** The seat's timers. */
export function startUpkeep(desk: Desk, chores: Chores): Cancel {
  const { clock } = desk;
  let lastTickAt = clock.now();
  let moreToForget = true;

  const tick = () => {
    const jumped = Math.abs(clock.now() - lastTickAt - TICK_MS) > TIME_JUMP_MS;
    lastTickAt = clock.now();
    if (jumped) chores.wake();
    refreshHolds(desk);
    chores.tick();
    if (moreToForget) desk.record(() => (moreToForget = forgetOldNews(desk)));
  };

  let wasStuck = desk.holds.has('disk_unwritable');
  const recoverIfFreed = () => {
    const freed = wasStuck && !desk.holds.has('disk_unwritable');
    wasStuck = desk.holds.has('disk_unwritable');
    if (freed) chores.recover();
  };

  const timers = [
    desk.holds.onChange(recoverIfFreed),
    every(clock, TICK_MS, tick),
    every(clock, POLL_MS, chores.poll),
    every(clock, FORGET_MS, () => (moreToForget = true)),
  ];
  return () => timers.forEach((cancel) => cancel());
}

/** Holds that follow from the time, the disk and the store rather than from an event. */
export function refreshHolds(desk: Desk): void {
  const { holds, clock, store } = desk;
  const hours = desk.config().seller.working_hours;
  holds.set('outside_hours', hours !== undefined && !isWithinHours(hours, new Date(clock.now())));
  holds.set('retired', store.fact(RETIRED) !== undefined);
  const writable = () =>
    !holds.has('disk_unwritable') || desk.record(() => store.setFact('write-test', clock.now()));
  holds.set('disk_unwritable', desk.freeDiskBytes() < LEAST_FREE_BYTES || !writable());
}
