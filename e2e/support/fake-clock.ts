import { setImmediate as nextTurn } from 'node:timers/promises';

/** A clock that moves only when told to. */
export function fakeClock(start = Date.now()) {
  let now = start;
  const timers = new Set<{ due: number; action: () => void }>();
  return {
    now: () => now,
    after(ms: number, action: () => void) {
      const timer = { due: now + Math.max(ms, 0), action };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    /** Fires each timer on the way, in order, letting promises settle between them. */
    async advance(ms: number) {
      const end = now + ms;
      for (;;) {
        await nextTurn();
        const [next] = [...timers].sort((a, b) => a.due - b.due);
        if (!next || next.due > end) break;
        timers.delete(next);
        now = Math.max(now, next.due);
        next.action();
      }
      now = end;
    },
    /** As a laptop sleeps: the time moves and the timers do not. */
    suspend(ms: number) {
      now += ms;
      for (const timer of timers) timer.due += ms;
    },
  };
}
