import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';

export const START_MS = 1_800_000_000_000;

/** Thrown into a seat that has been killed, so that it does nothing more. */
export const DEAD = new Error('This process is dead.');

/** Mulberry32. */
function generator(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** True time, one queue of timers, and all the chance of one seed. */
export function createWorld(seed, { trace = false } = {}) {
  const random = (Math.random = generator(seed));
  const story = createHash('sha256');
  /** The next to fire is last. */
  let timers = [];
  let now = START_MS;
  // The practice mint dates its quotes with it.
  Date.now = () => now;

  const world = {
    stormy: true,
    tally: [],
    now: () => now,
    between: (least, most) => least + Math.floor(random() * (most - least + 1)),
    pick: (choices) => choices[Math.floor(random() * choices.length)],
    note(line) {
      story.update(`${now} ${line}\n`);
      if (trace) process.stderr.write(`${(now - START_MS) / 1000} ${line.slice(0, 220)}\n`);
    },
    digest: () => story.digest('hex'),

    /** Whether this fault strikes now. None does once the storm is over. */
    strikes(fault, rate = 1) {
      if (!world.stormy || random() >= rate) return false;
      world.tally.push(fault);
      world.note(`FAULT ${fault}`);
      return true;
    },

    after(ms, action, owner?) {
      const timer = { due: now + Math.max(Math.ceil(ms), 0), action, owner };
      timers.splice(timers.findLastIndex(({ due }) => due > timer.due) + 1, 0, timer);
      return () => {
        const index = timers.indexOf(timer);
        if (index >= 0) timers.splice(index, 1);
      };
    },
    timersOf: (owner) => timers.filter((timer) => timer.owner === owner).length,
    cancelAll: (owner) => void (timers = timers.filter((timer) => timer.owner !== owner)),
    postpone(owner, ms) {
      for (const timer of timers) if (timer.owner === owner) timer.due += ms;
      timers.sort((a, b) => b.due - a.due);
    },

    async pass(ms) {
      const end = now + ms;
      for (let fired = 0; ; fired++) {
        await nextTurn();
        if (!(timers.at(-1)?.due <= end)) break;
        if (fired > 200_000) throw new Error('the seat spins');
        const timer = timers.pop();
        now = timer.due;
        try {
          timer.action();
        } catch (error) {
          if (error !== DEAD) throw error;
        }
      }
      now = end;
    },
  };
  return world;
}
