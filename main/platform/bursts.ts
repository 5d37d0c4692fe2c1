import type { Clock } from './clock.ts';

/**
 * Delivers an item at once after a quiet spell, and whatever follows it together, at most once in
 * each `ms`. No timer runs while nothing happens.
 */
export function inBursts<Item>(
  clock: Clock,
  ms: number,
  deliver: (items: Item[]) => void,
): (item: Item) => void {
  let waiting: Item[] = [];
  let quiet = true;

  const flush = () => {
    quiet = waiting.length === 0;
    if (quiet) return;
    const items = waiting;
    waiting = [];
    clock.after(ms, flush);
    deliver(items);
  };

  return (item) => {
    waiting.push(item);
    if (!quiet) return;
    quiet = false;
    // Not inside the caller, which is the seat in the middle of a step.
    clock.after(0, flush);
  };
}
