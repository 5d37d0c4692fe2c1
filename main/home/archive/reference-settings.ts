import { join } from 'node:path';
import { oneLine } from '../../platform/text.ts';
import { checkConfig } from '../config/load.ts';
import { withOldFormsRead } from '../config/old-forms.ts';
import { droppedKeys, isTable, mergeTables, type Table } from '../config/tables.ts';
import { readToml } from '../config/toml.ts';

/** The reference's config.toml with only the keys that mean something here, and what changed. */
export function referenceSettings(dir: string): { settings: Table; notes: string[] } {
  let written = withOldFormsRead(readToml(join(dir, 'config.toml')));
  const notes: string[] = [];
  const { mode = 'launcher', launcher } = isTable(written.sandbox) ? written.sandbox : {};
  if (mode === 'launcher' && !(Array.isArray(launcher) && launcher.length > 0)) {
    written = mergeTables(written, { sandbox: { mode: 'builtin' } });
    notes.push("Jobs had no sandbox, and now run in Boxseat's built-in one.");
  }
  const { config } = checkConfig(written);
  const dropped = droppedKeys(written, { ...config }).map((key) => oneLine(key, 80));
  if (dropped.length > 0) notes.push(`Settings not carried over: ${dropped.join(', ')}.`);
  return { settings: keptOf(written, { ...config }), notes };
}

function keptOf(written: Table, known: Table): Table {
  const kept = Object.entries(written).filter(([key]) => Object.hasOwn(known, key));
  return Object.fromEntries(
    kept.map(([key, value]) => {
      const inner = known[key];
      return [key, isTable(value) && isTable(inner) ? keptOf(value, inner) : value];
    }),
  );
}
