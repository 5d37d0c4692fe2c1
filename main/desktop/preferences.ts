import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileDurably } from '../platform/files.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Home } from '../home/home.ts';
import type { Market } from '../api/views/overview.ts';

export interface PreferenceValues {
  market: Market;
  /** The operator has chosen to go live. Until then the live seat never starts. */
  joined: boolean;
  /** Where the set-up wizard resumes. */
  setupStep: string;
  theme: 'system' | 'light' | 'dark';
  notifications: boolean;
  stayAwake: boolean;
  /** Take no new work below this charge. 0 turns the rule off. */
  lowBatteryPercent: number;
  /** The operator has been told once that closing the window does not quit. */
  knowsOfTray: boolean;
}

const DEFAULTS: PreferenceValues = {
  market: 'practice',
  joined: false,
  setupStep: '',
  theme: 'system',
  notifications: true,
  stayAwake: true,
  lowBatteryPercent: 20,
  knowsOfTray: false,
};

const CHOICES: Record<string, unknown[] | undefined> = {
  market: ['practice', 'live'],
  theme: ['system', 'light', 'dark'],
};

/** What belongs to the app on this computer and not to a seat. It is read before the first window. */
export class Preferences {
  readonly #file: string;
  readonly #changes = new Listeners();
  #values: PreferenceValues;

  readonly onChange = this.#changes.add;

  constructor(home: Home) {
    this.#file = join(home.dir, 'desktop.json');
    this.#values = { ...DEFAULTS, ...Object.fromEntries(readEntries(this.#file).filter(isValid)) };
  }

  get values(): Readonly<PreferenceValues> {
    return this.#values;
  }

  update(changes: Partial<PreferenceValues>): void {
    const values = { ...this.#values, ...changes };
    writeFileDurably(this.#file, `${JSON.stringify(values, null, 2)}\n`);
    this.#values = values;
    this.#changes.emit();
  }
}

/** A missing or damaged file gives the defaults, which contact nothing. */
function readEntries(file: string): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(readFileSync(file, 'utf8').trim()) as object);
  } catch {
    return [];
  }
}

function isValid([name, value]: [string, unknown]): boolean {
  const fallback: unknown = DEFAULTS[name as keyof PreferenceValues];
  return typeof value === typeof fallback && (CHOICES[name]?.includes(value) ?? true);
}
