import { isDeepStrictEqual } from 'node:util';
import type { Config } from './config.ts';
import type { Home } from '../home.ts';
import { type ConfigPatch, loadConfig, type LoadedConfig } from './load.ts';
import { saveConfig } from './save.ts';

/** Running jobs and open connections depend on these, so they change only at a start. */
function fixedAtStart({ relay_url, sandbox, privacy }: Config) {
  return { relay_url, sandbox, privacy };
}

function agentSettings({ agents, seller }: Config) {
  return [agents, seller.agents, seller.agent_command];
}

/** config.toml as it is saved, and as it is in force in this run. */
export class Settings {
  readonly #home: Home;
  readonly #overrides: ConfigPatch;
  #loaded: LoadedConfig;
  #inForce: Config;

  readonly saved = (): Config => this.#loaded.config;
  readonly inForce = (): Config => this.#inForce;

  constructor(home: Home, overrides: ConfigPatch = {}) {
    this.#home = home;
    this.#overrides = overrides;
    this.#loaded = loadConfig(home, overrides);
    this.#inForce = this.#loaded.config;
  }

  get warnings(): string[] {
    return this.#loaded.warnings;
  }

  save(patch: ConfigPatch): { needsRestart: boolean; agentsChanged: boolean } {
    const before = this.#inForce;
    saveConfig(this.#home, patch);
    this.#loaded = loadConfig(this.#home, this.#overrides);
    this.#inForce = { ...this.saved(), ...fixedAtStart(before) };
    return {
      needsRestart: !isDeepStrictEqual(fixedAtStart(before), fixedAtStart(this.saved())),
      agentsChanged: !isDeepStrictEqual(agentSettings(before), agentSettings(this.saved())),
    };
  }
}
