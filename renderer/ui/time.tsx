import { useEffect, useState } from 'react';
import { duration } from './format.ts';

/** The present, which moves only until `until`: a window with nothing running has no timers. */
function useNow(until: number): number {
  const [now, setNow] = useState(Date.now);
  const ticking = now < until;
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}

/** False from the moment that `deadline` passes. */
export const useIsBefore = (deadline: number) => useNow(deadline) < deadline;

export function Countdown({ to }: { to: number }) {
  const now = useNow(to);
  return now < to ? `${duration(to - now)} left` : 'Expired';
}

export function Elapsed({ from, to }: { from: number; to?: number }) {
  const now = useNow(to === undefined ? Infinity : 0);
  return duration((to ?? now) - from);
}
