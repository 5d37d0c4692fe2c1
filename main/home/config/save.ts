import { stringify } from 'smol-toml';
import { writeFileDurably } from '../../platform/files.ts';
import { Problem } from '../../platform/problem.ts';
import type { Home } from '../home.ts';
import { checkConfig, type ConfigPatch, type LoadedConfig } from './load.ts';
import { createHomeFolder } from '../lock.ts';
import { withOldFormsRead } from './old-forms.ts';
import { mergeTables } from './tables.ts';
import { readToml } from './toml.ts';

/** Writes nothing unless the result is valid. Keys that we do not know are kept; comments are not. */
export function saveConfig(home: Home, patch: ConfigPatch): LoadedConfig {
  // Only refused when it is typed: a file that already holds such a time must still open.
  if (/24:(?!00)/.test(String(patch.seller?.working_hours))) {
    throw new Problem('bad_config', 'seller.working_hours must end at 24:00 or earlier.');
  }
  const written = mergeTables(withOldFormsRead(readToml(home.configFile)), patch);
  const loaded = checkConfig(withOldFormsRead(written));
  createHomeFolder(home);
  writeFileDurably(home.configFile, stringify(written));
  return loaded;
}
