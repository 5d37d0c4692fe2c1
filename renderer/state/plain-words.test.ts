import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inPlainWords } from './plain-words.ts';
import { SETTING_NAMES } from './setting-names.ts';

function errorOfReading(path: string) {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    return error.message;
  }
}

test('a file error names the path and the cause, and not the system’s code', () => {
  const { dirname, filename } = import.meta;
  const [missing, inside] = [join(dirname, 'nothing'), join(filename, 'child')];
  expect([missing, inside, dirname].map((path) => inPlainWords(errorOfReading(path)))).toEqual([
    `${missing} does not exist`,
    `${inside} is not a folder, or lies inside a file`,
    'The file is a folder, not a file',
  ]);
});

test.each([
  ['It failed: spawn codex ENOENT.', 'It failed: codex does not exist.'],
  ['Cannot write: the disk is full (ENOSPC).', 'Cannot write: the disk is full.'],
  ['seller.rate_sats must be a number.', '“Lowest price for a job” must be a number.'],
  ['Switch on claim_open_pool.', 'Switch on “The open pool”.'],
  ['Raise sandbox.limits.memory_mb.', 'Raise “Memory”.'],
  ['Raise disk_mb under [sandbox.limits].', 'Raise “Disk” in Settings.'],
  ['Set context under [sandbox.kubernetes] to a.', 'Set “Context” in Settings to a.'],
  [
    'Raise start_timeout_secs under [sandbox.kubernetes].',
    'Raise “Wait for a Pod to start” in Settings.',
  ],
  ['Add it to extra_mints in config.toml.', 'Add it to “Other mints” in Settings.'],
  ['Set it in Settings, or as usd_per_btc under [pricing].', 'Set it in Settings.'],
  ['Under [sandbox] in config.toml, set mode = "docker".', 'In Settings, set “Kind” to Container.'],
])('%s', (sentence, plain) => expect(inPlainWords(sentence)).toBe(plain));

test.each([
  'No slots are free.',
  'See /tmp/relay_url/x',
  'Its constructor ran "relay_url".',
  'Set allow_real_mints = true in config.toml.',
  'config.toml has keys that Boxseat does not use: rate_sats.',
])('other words stay as they are: %s', (sentence) => expect(inPlainWords(sentence)).toBe(sentence));

test('every setting is named as its field is labelled', () => {
  const fields = globSync(join(import.meta.dirname, '../**/*.tsx')).flatMap((file) => [
    ...readFileSync(file, 'utf8').matchAll(
      /path[=: ]+["']([\w.]+)["'],?\s+label[=: ]+["']([^"']+)/g,
    ),
  ]);
  expect(fields.length).toBeGreaterThan(30);
  for (const [, path, label] of fields) expect(SETTING_NAMES[path], path).toBe(label);
});
