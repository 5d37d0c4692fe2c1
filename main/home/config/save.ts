import { stringify } from 'smol-toml';
import { writeFileDurably } from '../../platform/files.ts';
import type { Home } from '../home.ts';
import { checkConfig, type ConfigPatch, type LoadedConfig } from './load.ts';
import { createHomeFolder } from '../lock.ts';
import { withOldFormsRead } from './old-forms.ts';
import { mergeTables } from './tables.ts';
import { readToml } from './toml.ts';

/** Writes nothing unless the result is valid. Keys that we do not know are kept; comments are not. */
export function saveConfig(home: Home, patch: ConfigPatch): LoadedConfig {
  const written = mergeTables(withOldFormsRead(readToml(home.configFile)), patch);
  const loaded = checkConfig(withOldFormsRead(written));
  createHomeFolder(home);
  writeFileDurably(home.configFile, stringify(written));
  return loaded;
}
