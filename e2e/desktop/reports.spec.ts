import { chmodSync, readFileSync, statSync } from 'node:fs';
import { expect } from '@playwright/test';
import { driftRows } from '../../main/node/drift/table.ts';
import { test } from './selling.fixture.ts';

test('Drift opens on what drifts, and shows evidence and peers’ violations', async ({ sell }) => {
  const { ui, peer, look, saved } = await sell();
  const clauses = ui.main.getByRole('rowheader');
  await ui.open('Drift');
  await expect(ui.main).toContainText(/\d+ conform/);
  const drifting = driftRows.filter(
    ({ status, evidenceNotes }) => status !== 'conforms' || /skipped/.test(evidenceNotes.join()),
  );
  await expect(clauses).toHaveCount(drifting.length);

  const careless = peer('careless-client');
  const { draft } = careless.draftOffer('Lacks its price', 1);
  const tags = draft.tags.filter(([tag]) => tag !== 'amount');
  const event = careless.publish({ draft: { ...draft, tags } });
  await ui.press(/^1 seen that break/);
  await ui.dialog.getByText('amount').click();
  await expect(ui.dialog.getByText(event.id)).toBeVisible();
  await ui.press('Close', ui.dialog);
  await look('drift');

  await ui.main.getByRole('searchbox').fill('§11.2');
  await expect(ui.main).toContainText('1 match is among the hidden clauses');
  await ui.press('Show all clauses');
  await expect(ui.main.getByRole('row').last()).toHaveText(/^11\.2 .*Own reading.*practice buyer/);
  await ui.main.getByRole('searchbox').clear();
  await expect(clauses).toHaveCount(driftRows.length);
  const { title, sources } = driftRows.find(({ clause }) => clause === '8.1');
  await ui.main.getByRole('searchbox').fill(`§8.1 ${title.toUpperCase()}`);
  await expect(clauses).toHaveText([/^8\.1 /]);
  await ui.press('Evidence');
  await expect(ui.dialog).toContainText(`${sources[0].file}:${sources[0].line}`);
  await look('drift-evidence');
  await ui.press('Close', ui.dialog);

  const markdown = await saved('Export as Markdown', 'drift.md');
  expect(driftRows.filter(({ clause }) => !markdown.includes(`| ${clause} `))).toEqual([]);
});

test('the doctor finds a fault, mends it, and reports no secret', async ({
  sell,
  dir,
  services,
}) => {
  const { ui, home, hire, look, saved, clipboard } = await sell();
  const checks = ui.main.getByRole('list', { name: 'Checks' }).getByRole('listitem');
  const summary = (name: RegExp) => expect(ui.main.getByRole('heading', { name })).toBeVisible();
  await hire('Plan the confidential merger', { lane: 'v2-private-targeted' });
  await expect(ui.main.getByRole('table')).toHaveText(/confidential merger.*Paid/);

  chmodSync(home.keyFile, 0o644);
  await ui.open('Doctor');
  await ui.press('Run the checks');
  await summary(/^1 fault/);
  await expect(checks.first()).toContainText('Other users of this computer can open the key file');
  await look('doctor');
  await ui.press('Make it private');
  await summary(/^0 faults/);
  expect(statSync(home.keyFile).mode & 0o777).toBe(0o600);

  await services.close();
  await ui.press('Run the checks');
  await summary(/^3 faults/);
  await ui.press('Copy');
  await expect.poll(clipboard).toContain('| relay | fail |');
  await ui.main.getByRole('radio', { name: 'JSON' }).check();
  const json = await saved('Save', 'doctor.json');
  expect(JSON.parse(json).checks).toHaveLength(await checks.count());
  const reports = json + (await clipboard());
  const secrets = [readFileSync(home.keyFile, 'utf8').trim(), dir, 'merger'];
  expect(secrets.filter((secret) => reports.includes(secret))).toEqual([]);

  await ui.open('Home');
  await expect(ui.main.getByRole('button', { name: 'Reconnect' })).toBeVisible();
  await expect(ui.statusBar).not.toContainText('Connected');
  await look('home-offline');
});
