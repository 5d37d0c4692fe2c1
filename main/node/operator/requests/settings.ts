import * as z from 'zod/mini';
import { type Reason, reasonOf } from '../../../platform/problem.ts';
import type { Home } from '../../../home/home.ts';
import { type ConfigPatch, loadConfig } from '../../../home/config/load.ts';
import { withOldFormsRead } from '../../../home/config/old-forms.ts';
import { configSchema } from '../../../home/config/schema.ts';
import { mergeTables } from '../../../home/config/tables.ts';
import { readToml } from '../../../home/config/toml.ts';
import { nothing, request } from '../request.ts';

export interface SettingsView {
  /** The shape of a Config. With a `problem`, it holds the faulty values as they were written. */
  values: object;
  problem?: Reason;
  homeDir: string;
}

function asWritten(home: Home): object {
  const defaults = { ...configSchema.parse({}) };
  try {
    return mergeTables(defaults, withOldFormsRead(readToml(home.configFile)));
  } catch {
    return defaults;
  }
}

function readSettings(home: Home): SettingsView {
  try {
    return { values: loadConfig(home).config, homeDir: home.dir };
  } catch (error) {
    return { values: asWritten(home), problem: reasonOf(error), homeDir: home.dir };
  }
}

export const settingRequests = {
  settings: request(nothing, ({ home }) => readSettings(home)),
  // Saving checks the whole result against the config's own schema, which has the better messages.
  saveSettings: request(z.record(z.string(), z.json()), (operator, patch) =>
    operator.saveSettings(patch as ConfigPatch),
  ),
  testSandbox: request(nothing, async ({ node: { sandbox } }) => ({
    ...(await sandbox.selfTest()),
    unenforced: await sandbox.unenforced(),
  })),
};
