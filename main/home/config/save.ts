import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { patch as patchToml } from '@decimalturn/toml-patch';
import { parse, stringify } from 'smol-toml';
import { writeFileDurably } from '../../platform/files.ts';
import { Problem } from '../../platform/problem.ts';
import type { Home } from '../home.ts';
import { checkConfig, type ConfigPatch, type LoadedConfig } from './load.ts';
import { createHomeFolder } from '../lock.ts';
import { withOldFormsRead } from './old-forms.ts';
import { mergeTables, type Table } from './tables.ts';
import { readToml } from './toml.ts';

/** Writes nothing unless the result is valid. Comments, and keys that we do not know, are kept. */
export function saveConfig(home: Home, patch: ConfigPatch): LoadedConfig {
  // Only refused when it is typed: a file that already holds such a time must still open.
  if (/24:(?!00)/.test(String(patch.seller?.working_hours))) {
    throw new Problem('bad_config', 'seller.working_hours must end at 24:00 or earlier.');
  }
  const written = mergeTables(withOldFormsRead(readToml(home.configFile)), patch);
  const loaded = checkConfig(withOldFormsRead(written));
  createHomeFolder(home);
  writeFileDurably(home.configFile, asEditOf(home.configFile, written));
  return loaded;
}

/** The file's own text with these values, if it reads back as exactly them, and else a new text. */
function asEditOf(file: string, values: Table): string {
  const fresh = stringify(values);
  try {
    const edited = patchToml(readFileSync(file, 'utf8'), values, { inlineTableStart: 2 });
    return isDeepStrictEqual(parse(edited), parse(fresh)) ? edited : fresh;
  } catch {
    return fresh;
  }
}
