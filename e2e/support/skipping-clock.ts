/** Real time, for tests with real sockets, that can also be made to jump. */
export function skippingClock() {
  let offset = 0;
  const timers = new Set<{ due: number; fire: () => void; handle?: NodeJS.Timeout }>();
  const now = () => Date.now() + offset;
  const arm = (timer) => {
    clearTimeout(timer.handle);
    timer.handle = setTimeout(
      () => timer.fire(),
      Math.min(Math.max(timer.due - now(), 0), 2 ** 31 - 1),
    );
  };
  return {
    now,
    after(ms: number, action: () => void) {
      const cancel = () => {
        clearTimeout(timer.handle);
        timers.delete(timer);
      };
      const fire = () => {
        cancel();
        action();
      };
      const timer = { due: now() + ms, fire, handle: undefined };
      timers.add(timer);
      arm(timer);
      return cancel;
    },
    /** Time passes at once, and the timers that fell due fire. */
    skip(ms: number) {
      offset += ms;
      timers.forEach(arm);
    },
    /** As a laptop sleeps: the time moves and the timers do not. */
    suspend(ms: number) {
      offset += ms;
      for (const timer of timers) timer.due += ms;
    },
  };
}
