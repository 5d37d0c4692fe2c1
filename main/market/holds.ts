import { Listeners } from '../platform/listeners.ts';
import type { Reason } from '../platform/problem.ts';
import type { HoldCode } from './views.ts';

/** Most serious first: the first one that applies is the one shown. */
const HOLDS: Record<HoldCode, Omit<Reason, 'code'>> = {
  retired: {
    sentence: 'This seat has moved to another computer, so this copy neither claims nor spends.',
    fix: 'Use the new copy.',
  },
  disk_unwritable: {
    sentence: 'The disk is nearly full, so the seat takes no work that it could not record.',
    fix: 'Free some space.',
  },
  twin_seat: {
    sentence: 'Another copy of this seat is live on the relay, so this one has stopped claiming.',
    fix: 'Stop one of the two.',
  },
  draining: { sentence: 'The seat is finishing its jobs and takes no new ones.' },
  paused: { sentence: 'The seat is paused.', fix: 'Resume it to take work.' },
  loss_limit: { sentence: "Today's loss has reached your limit." },
  no_rate: {
    sentence: 'The price source has given no exchange rate yet, and your loss guards need one.',
    fix: 'Wait for it, or enter a rate yourself.',
  },
  usage_reserve: { sentence: 'The rest of the subscription is kept for your own work.' },
  low_battery: { sentence: 'The battery is low, so the seat takes no new work.', fix: 'Plug in.' },
  outside_hours: { sentence: 'It is outside your working hours.' },
  sandbox_down: { sentence: 'The container engine or the cluster cannot run jobs.' },
  remote_down: { sentence: 'The git host cannot take deliveries.' },
  mint_down: { sentence: 'No mint can take payments.' },
};

/** The reasons for which the seat takes no new work just now. */
export class Holds {
  readonly #active = new Map<HoldCode, Reason<HoldCode>>();
  readonly #changes = new Listeners();
  readonly onChange = this.#changes.add;

  get current(): Reason<HoldCode> | undefined {
    const codes = Object.keys(HOLDS) as HoldCode[];
    return codes.map((code) => this.#active.get(code)).find(Boolean);
  }

  has(code: HoldCode): boolean {
    return this.#active.has(code);
  }

  set(code: HoldCode, held: boolean, words = HOLDS[code]): void {
    if (held === this.has(code)) return;
    if (held) this.#active.set(code, { ...words, code });
    else this.#active.delete(code);
    this.#changes.emit();
  }
}
