import { Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import type { Config } from './config.ts';
import type { Home } from '../home.ts';
import { TEST_MINT, withOldFormsRead } from './old-forms.ts';
import { pricingConflict } from './pricing.ts';
import { configSchema } from './schema.ts';
import { droppedKeys, mergeTables, type Table } from './tables.ts';
import { readToml } from './toml.ts';

export interface LoadedConfig {
  config: Config;
  warnings: string[];
}

type Patch<T> = {
  [Key in keyof T]?:
    | (T[Key] extends unknown[] | string | number | boolean | undefined ? T[Key] : Patch<T[Key]>)
    | null;
};

/** Null removes a key, which gives it its default. */
export type ConfigPatch = Patch<Config>;

const FIX = 'Correct it in config.toml or in Settings.';

/** `overrides` are for this run only. */
export function loadConfig(home: Home, overrides: ConfigPatch = {}): LoadedConfig {
  return checkConfig(mergeTables(withOldFormsRead(readToml(home.configFile)), overrides));
}

export function checkConfig(written: Table): LoadedConfig {
  const parsed = configSchema.safeParse(written);
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => `${keyName(path)} ${message}`);
    throw new Problem('bad_config', `config.toml: ${faults.slice(0, 5).join('; ')}.`, { fix: FIX });
  }
  const config = parsed.data;
  const conflict = findConflict(config) ?? pricingConflict(config.pricing);
  if (conflict) throw new Problem('bad_config', `config.toml: ${conflict}.`, { fix: FIX });
  const unused = droppedKeys(written, config).map((key) => oneLine(key, 80));
  const warning = `config.toml has keys that Boxseat does not use: ${unused.join(', ')}.`;
  return { config, warnings: unused.length > 0 ? [warning] : [] };
}

function keyName(path: PropertyKey[]): string {
  const parts = path.map((part) =>
    typeof part === 'number' ? ` (entry ${part + 1})` : `.${String(part)}`,
  );
  return oneLine(parts.join('').slice(1), 120);
}

function findConflict({ allow_real_mints, accepted_mints, sandbox }: Config): string | undefined {
  const realMint = accepted_mints.find((mint) => mint !== TEST_MINT);
  if (!allow_real_mints && realMint) {
    return `accepted_mints names ${realMint}, but allow_real_mints = false allows only ${TEST_MINT}`;
  }
  if (sandbox.mode === 'launcher' && sandbox.launcher.length === 0) {
    return 'sandbox.mode is "launcher", but sandbox.launcher names no program';
  }
  return undefined;
}
