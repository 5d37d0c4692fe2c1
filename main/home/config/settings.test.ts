import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tempDir } from '../../../e2e/support/temp.ts';
import { homeAt } from '../home.ts';
import { Settings } from './settings.ts';

const RELAY = 'relay_url = "ws://127.0.0.1:9"\n';

function settingsOf(text, { overrides = {}, isProtected = false } = {}) {
  const home = homeAt(tempDir());
  writeFileSync(home.configFile, RELAY + text);
  const settings = new Settings(home, overrides, () => isProtected);
  const edit = (edited, relay = RELAY) => {
    writeFileSync(home.configFile, relay + edited);
    return settings.reload();
  };
  return { home, settings, edit };
}

test('a flag holds until its own key is edited or saved', () => {
  const overrides = { seller: { rate_sats: 21, claim_open_pool: true } };
  const { settings, edit } = settingsOf('[seller]\nrate_sats = 100\nclaim_open_pool = false', {
    overrides,
  });
  edit('[seller]\nrate_sats = 100\nclaim_open_pool = false\nslots = 1');
  expect(settings.inForce().seller).toMatchObject({
    rate_sats: 21,
    claim_open_pool: true,
    slots: 1,
  });
  edit('[seller]\nrate_sats = 500\nclaim_open_pool = false');
  expect(settings.inForce().seller).toMatchObject({ rate_sats: 500, claim_open_pool: true });
  settings.save({ seller: { claim_open_pool: false } });
  expect(settings.inForce().seller.claim_open_pool).toBe(false);
});

test.each([
  ['a wrong value', ({ edit }) => edit('[seller]\nrate_sats = "many"'), 'seller.rate_sats must be'],
  ['half a line', ({ edit }) => edit('[seller'), 'line 2'],
  ['an emptied file', ({ edit }) => edit('', ''), 'empty or gone'],
  [
    'a deleted file',
    ({ home, settings }) => rmSync(home.configFile) ?? settings.reload(),
    'empty or gone',
  ],
])('%s keeps the last good settings and says so, until it is mended', (_name, spoil, cause) => {
  const seat = settingsOf('[seller]\nrate_sats = 7');
  const before = seat.settings.inForce();
  expect(spoil(seat)).toBe(false);
  expect([seat.settings.inForce(), seat.settings.needsRestart]).toEqual([before, false]);
  expect(seat.settings.warnings).toEqual([expect.stringMatching(`${cause}.*last good settings`)]);
  seat.edit('[seller]\nrate_sats = 7');
  expect(seat.settings.warnings).toEqual([]);
});

test('the sandbox changes at a restart, its hosts at once, and one that fails is taken back', () => {
  const { settings, edit } = settingsOf('');
  settings.startWorked();
  edit('[sandbox]\nlauncher = ["env"]\nallowed_hosts = ["example.com"]');
  expect(settings.inForce().sandbox).toMatchObject({
    mode: 'builtin',
    allowed_hosts: ['example.com'],
  });
  expect(settings.needsRestart).toBe(true);
  settings.applyAll();
  expect(settings.inForce().sandbox.mode).toBe('launcher');

  const reason = { code: 'not_confined', sentence: 'It confines nothing.' };
  expect([settings.revert(reason), settings.revert(reason)]).toEqual([true, false]);
  settings.applyAll();
  expect([settings.inForce().sandbox.mode, settings.needsRestart]).toEqual(['builtin', false]);
  expect(settings.warnings).toEqual([expect.stringContaining('It confines nothing.')]);
  edit('[sandbox]\nlauncher = ["bwrap"]');
  expect([settings.needsRestart, settings.warnings]).toEqual([true, []]);
});

test('an edit cannot redirect the sweep of a protected seat', () => {
  const { settings, edit } = settingsOf('[wallet]\nsweep_to = "me@example.com"', {
    isProtected: true,
  });
  edit('[wallet]\nsweep_to = "other@example.com"');
  settings.save({ seller: { rate_sats: 5 } });
  settings.applyAll();
  expect(settings.inForce().wallet.sweep_to).toBe('me@example.com');
  expect(settings.warnings).toEqual([expect.stringContaining('without the passphrase')]);
  settings.save({ wallet: { sweep_to: 'other@example.com' } });
  expect(settings.inForce().wallet.sweep_to).toBe('other@example.com');
  edit('');
  expect(settings.inForce().wallet.sweep_to).toBeUndefined();
});

test.each(['accepted_mints', 'extra_mints'])(
  'an edit cannot add to %s of a protected seat',
  (key) => {
    const [ours, other] = ['https://127.0.0.1:8', 'https://127.0.0.1:9'];
    const { settings, edit } = settingsOf(`${key} = ["${ours}"]`, { isProtected: true });
    edit(`${key} = ["${other}"]`);
    settings.save({ seller: { rate_sats: 5 } });
    expect(settings.inForce()[key]).toEqual([ours]);
    expect(settings.warnings).toEqual([expect.stringContaining(`${key} was changed without`)]);
    settings.save({ [key]: [ours, other] });
    edit(`${key} = ["${other}"]`);
    expect([settings.inForce()[key], settings.warnings]).toEqual([[other], []]);
  },
);

test.each([
  ['as it is', (text) => text],
  ['as Notepad saves it', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])("saving keeps the operator's comments, in a file %s", (_name, asSaved) => {
  const text = '# Mine\n[seller]\nrate_sats = 7 # since May\n\n# Strangers cost me\nslots = 2\n';
  const { home, settings } = settingsOf(text);
  writeFileSync(home.configFile, asSaved(RELAY + text));
  settings.save({
    seller: { rate_sats: 8, blocked_buyers: ['a'.repeat(64)] },
    alerts: { summary_hour: 7 },
  });
  expect(readFileSync(home.configFile, 'utf8').replaceAll('\r', '')).toMatch(
    /# Mine\n\[seller]\nrate_sats = 8 # since May\n\n# Strangers cost me\nslots = 2\n[^]*\[alerts]\n/,
  );
  expect(settings.saved()).toMatchObject({
    seller: { blocked_buyers: { length: 1 } },
    alerts: { summary_hour: 7 },
  });
});
