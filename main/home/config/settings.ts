import { isDeepStrictEqual } from 'node:util';
import { Listeners } from '../../platform/listeners.ts';
import { explain, Problem, type Reason, reasonOf } from '../../platform/problem.ts';
import type { Config } from '../../api/views/config.ts';
import type { Home } from '../home.ts';
import { checkConfig, type ConfigPatch, type LoadedConfig } from './load.ts';
import { withOldFormsRead } from './old-forms.ts';
import { saveConfig } from './save.ts';
import { isTable, mergeTables, type Table } from './tables.ts';
import { readToml } from './toml.ts';

/** Where money can go. A protected seat takes a new address for it only with its passphrase. */
const addressesIn = ({ accepted_mints, extra_mints, wallet }: Config) => ({
  accepted_mints,
  extra_mints,
  'wallet.sweep_to': wallet.sweep_to,
});

function withKnownAddresses(config: Config, before: Config, vouched: ConfigPatch): Config {
  const known = [...before.accepted_mints, ...before.extra_mints];
  const mints = (key: 'accepted_mints' | 'extra_mints') =>
    vouched[key] || config[key].every((url) => known.includes(url)) ? config[key] : before[key];
  const keepsSweep = config.wallet.sweep_to && vouched.wallet?.sweep_to === undefined;
  return {
    ...config,
    accepted_mints: mints('accepted_mints'),
    extra_mints: mints('extra_mints'),
    wallet: keepsSweep ? { ...config.wallet, sweep_to: before.wallet.sweep_to } : config.wallet,
  };
}

function keptAddressWarnings(inForce: Config, saved: Config): string[] {
  const kept: Table = addressesIn(inForce);
  return Object.entries(addressesIn(saved))
    .filter(([key, value]) => !isDeepStrictEqual(value, kept[key]))
    .map(
      ([key]) =>
        `${key} was changed without the passphrase, so the old value stays until it is saved in Settings or Boxseat is started again.`,
    );
}

/** Running jobs and open connections depend on these, so they change only at a start. */
function fixedAtStart({ relay_url, privacy, sandbox }: Config) {
  const { mode, launcher, engine, image, runtime, kubernetes } = sandbox;
  const { container_delivery, container_delivery_token, container_delivery_token_cap_secs } =
    sandbox;
  const delivery = {
    container_delivery,
    container_delivery_token,
    container_delivery_token_cap_secs,
  };
  return {
    relay_url,
    privacy,
    sandbox: { mode, launcher, engine, image, runtime, kubernetes, ...delivery },
  };
}

type Fixed = ReturnType<typeof fixedAtStart>;

function agentSettings({ agents, providers, seller }: Config) {
  return [agents, providers, seller.agents, seller.agent_command];
}

/** The overrides that are left when those whose key differs between the two tables are dropped. */
function untouched(overrides: Table, before: unknown, after: unknown): Table {
  const at = (table: unknown, key: string) => (isTable(table) ? table[key] : undefined);
  return Object.fromEntries(
    Object.entries(overrides).flatMap(([key, value]): [string, unknown][] => {
      if (isTable(value)) return [[key, untouched(value, at(before, key), at(after, key))]];
      return isDeepStrictEqual(at(before, key), at(after, key)) ? [[key, value]] : [];
    }),
  );
}

/** config.toml as it was last read without a fault, and as it is in force in this run. */
export class Settings {
  readonly #home: Home;
  readonly #isProtected: () => boolean;
  readonly #changes = new Listeners<{ agentsChanged: boolean }>();
  /** Flags of this run. Each gives way to a later edit of its key. */
  #overrides: Table;
  #written: Table;
  #loaded: LoadedConfig;
  #inForce: Config;
  #fault: Reason | undefined;
  /** What the seat last started with, and what it has since failed to start with. */
  #working: Fixed | undefined;
  #failed: { fixed: Fixed; reason: Reason } | undefined;

  readonly saved = (): Config => this.#loaded.config;
  readonly inForce = (): Config => this.#inForce;
  readonly onChange = this.#changes.add;

  constructor(home: Home, overrides: ConfigPatch = {}, isProtected = () => false) {
    this.#home = home;
    this.#isProtected = isProtected;
    this.#overrides = overrides;
    this.#written = this.#readFile();
    this.#loaded = checkConfig(mergeTables(this.#written, overrides));
    this.#inForce = this.#loaded.config;
  }

  get warnings(): string[] {
    const kept = 'The last good settings stay in force.';
    const failure = this.#failure;
    return [
      ...(this.#fault ? [`${explain(this.#fault)} ${kept}`] : []),
      ...(failure
        ? [`The seat cannot start with the new settings. ${explain(failure)} ${kept}`]
        : []),
      ...keptAddressWarnings(this.#inForce, this.saved()),
      ...this.#loaded.warnings,
    ];
  }

  get needsRestart(): boolean {
    return (
      !this.#failure && !isDeepStrictEqual(fixedAtStart(this.#inForce), fixedAtStart(this.saved()))
    );
  }

  save(patch: ConfigPatch): void {
    saveConfig(this.#home, patch);
    this.#overrides = untouched(this.#overrides, {}, patch);
    this.#take(this.#readFile(), patch);
  }

  /** Reads the file after an edit. Says whether it held new settings; a fault becomes a warning. */
  reload(): boolean {
    try {
      const written = this.#readFile();
      const isEmpty = (table: Table) => Object.keys(table).length === 0;
      // The defaults name the hosted market, which a slip of an editor must not join.
      if (isEmpty(written) && !isEmpty(this.#written)) {
        throw new Problem('bad_config', 'config.toml is empty or gone.', { fix: 'Put it back.' });
      }
      this.#fault = undefined;
      if (isDeepStrictEqual(written, this.#written)) return false;
      this.#take(written, {});
      return true;
    } catch (error) {
      this.#fault = reasonOf(error);
      return false;
    }
  }

  /** For the moment between a stop and a start. */
  applyAll(): void {
    if (!this.#failure) this.#inForce = this.#withFixed(this.#inForce, fixedAtStart(this.saved()));
  }

  startWorked(): void {
    this.#working = fixedAtStart(this.#inForce);
  }

  /** Goes back to what the seat last started with, and says whether that is any different. */
  revert(reason: Reason): boolean {
    const fixed = fixedAtStart(this.#inForce);
    if (!this.#working || isDeepStrictEqual(fixed, this.#working)) return false;
    this.#failed = { fixed, reason };
    this.#inForce = this.#withFixed(this.#inForce, this.#working);
    return true;
  }

  /** Lets the next start try again what `revert` put aside. */
  forgetFailure(): void {
    this.#failed = undefined;
  }

  get #failure(): Reason | undefined {
    const applies = isDeepStrictEqual(this.#failed?.fixed, fixedAtStart(this.saved()));
    return applies ? this.#failed?.reason : undefined;
  }

  #readFile(): Table {
    return withOldFormsRead(readToml(this.#home.configFile));
  }

  #withFixed(config: Config, fixed: Fixed): Config {
    return { ...config, ...fixed, sandbox: { ...config.sandbox, ...fixed.sandbox } };
  }

  #take(written: Table, vouched: ConfigPatch): void {
    const before = this.#inForce;
    const overrides = untouched(this.#overrides, this.#written, written);
    this.#loaded = checkConfig(mergeTables(written, overrides));
    this.#written = written;
    this.#overrides = overrides;
    this.#fault = undefined;
    const saved = this.saved();
    const allowed = this.#isProtected() ? withKnownAddresses(saved, before, vouched) : saved;
    this.#inForce = this.#withFixed(allowed, fixedAtStart(before));
    const agentsChanged = !isDeepStrictEqual(agentSettings(before), agentSettings(this.#inForce));
    this.#changes.emit({ agentsChanged });
  }
}
