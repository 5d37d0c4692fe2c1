import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { testAgentArgv } from '../support/test-agent.ts';
import { test } from './selling.fixture.ts';

const BEFORE = 'export function total(prices) {\n  return prices.reduce((a, b) => a + b);\n}\n';
const AFTER = BEFORE.replace('a + b)', 'a + b, 0)');
const TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from './cart.mjs';

test('an empty cart costs nothing', () => {
  assert.doesNotThrow(() => total([]));
});
`;
const FIX = [
  { say: 'reduce() has no starting value, so it throws on an empty list.' },
  { waitForFile: 'go-on' },
  { remove: 'go-on' },
  { write: 'cart.mjs', text: AFTER },
  { write: 'cart.test.mjs', text: TEST },
  { say: 'It starts from 0 now, and a test covers it.' },
];
const job = [
  { ifPrompt: 'empty cart', run: FIX },
  { ifPrompt: 'discount', run: [{ write: 'cart.mjs', text: 'export function total(' }] },
  { ifPrompt: 'forever', run: [{ say: 'Thinking it over.' }, 'hang'] },
];

function repositoryIn(dir: string) {
  const path = join(dir, 'shop');
  mkdirSync(path);
  const env = { PATH: process.env.PATH, HOME: dir };
  const git = (...args) => execFileSync('git', args, { cwd: path, env, encoding: 'utf8' }).trim();
  writeFileSync(join(path, 'cart.mjs'), BEFORE);
  writeFileSync(join(path, 'load.test.mjs'), "import './cart.mjs';\n");
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Add a cart');
  return { path, git };
}

test('a mission is composed on a real repository, watched, read and landed', async ({
  sell,
  dir,
}) => {
  const { ui, home, look, saved, clipboard } = await sell({
    seller: { agent_command: testAgentArgv({ job }) },
  });
  const repo = repositoryIn(dir);
  const list = ui.main.getByRole('region', { name: 'Mission list' });
  const compose = async (Task: string) => {
    await ui.press('New mission');
    await ui.submit({ Task }, 'Start the mission');
  };
  await ui.open('Missions');
  await expect(list).toContainText('No missions yet');

  await test.step('compose, with the first runner made on the way', async () => {
    await ui.press('New mission');
    await ui.dialog.getByLabel('Task').fill('Make total() work for an empty cart');
    await ui.page.keyboard.press('Escape');
    await ui.submit({ Repository: dir }, 'Start the mission');
    await expect(ui.dialog.getByRole('alert')).toContainText('not a git work tree');
    await ui.dialog.getByLabel('Repository').fill(repo.path);
    await ui.press('Add this repository', ui.dialog);
    await ui.dialog.getByLabel('The work is done by').selectOption('custom');
    await ui.submit({ Gate: 'node --test' }, 'Save the runner');
    await expect(ui.dialog).toContainText('Its gate is node --test');
    await ui.press('Start the mission', ui.dialog);
  });

  await test.step('watch it, while it still runs', async () => {
    await expect(ui.panel).toContainText('reduce() has no starting value');
    await expect(ui.mission).toHaveText(/Agent at work.*left/);
    const find = [join(home.dir, 'work'), '-name', 'cart.mjs', '-printf', '%h'];
    writeFileSync(join(execFileSync('find', find, { encoding: 'utf8' }), 'go-on'), '');
    await expect(ui.panel).toContainText('a test covers it');
    await expect(ui.mission).toContainText('Gate green, not landed');
    await expect(ui.panel.locator('details', { hasText: 'Write cart.mjs' })).not.toHaveAttribute(
      'open',
    );
    await look('mission-transcript');
    await ui.tab('Gate log');
    await expect(ui.panel).toContainText('an empty cart costs nothing');
    await ui.tab('Summary');
    await expect(ui.panel).toHaveText(/120 in, 30 out.*\$0\.25/);
  });

  await test.step('failures come first, and can be retried or dismissed', async () => {
    await compose('Think about it forever');
    await expect(ui.panel).toContainText('Thinking it over.');
    await ui.press('Stop');
    await ui.press('Dismiss');
    await compose('Add a discount code');
    await expect(ui.mission.getByRole('button', { name: 'Retry' })).toBeVisible();
    await expect(list.getByRole('heading')).toHaveText(['Failed', 'To land', 'Earlier']);
    await expect(ui.mission.getByRole('button', { name: 'Land…' })).toBeHidden();
    await ui.tab('Summary');
    await look('mission-failed');
    await list.getByRole('button', { name: /empty cart/ }).click();
  });

  await test.step('read the diff and the grade', async () => {
    await ui.tab('Diff');
    await expect(ui.panel.locator('.diff-code-delete')).toHaveText(/a \+ b\);/);
    await expect(ui.panel.locator('.diff-code-insert').first()).toHaveText(/a \+ b, 0\);/);
    await look('mission-diff');
    await ui.tab('Grade');
    await ui.press('Run the red proof');
    await ui.tab('Summary');
    await ui.tab('Grade');
    await expect(ui.panel).toHaveText(/Red\..*an empty cart costs nothing/);
    await expect(ui.panel.getByLabel('The red proof’s output')).toContainText('ERR_ASSERTION');
    await look('mission-grade');
    await ui.press('Copy as Markdown');
    await expect.poll(clipboard).toMatch(/cart\.test\.mjs[^]*an empty cart costs nothing/);
  });

  await test.step('land it', async () => {
    await ui.press('Land…');
    await expect(ui.dialog).toHaveText(/node --test · exit 0.*sha256:/);
    await look('landing');
    expect(repo.git('branch', '--list', 'boxseat/*')).toBe('');
    await ui.press('Land', ui.dialog);
    await ui.tab('Letters');
    const chain = ui.panel.locator('.chip');
    await expect(chain).toHaveText(['Judging', 'Executing', 'Gate', /Gate green/, 'Landed']);
    await look('mission-letters');

    const branch = repo.git('branch', '--list', 'boxseat/*');
    expect(repo.git('diff', '--name-only', 'main', branch)).toBe('cart.mjs\ncart.test.mjs');
    expect(repo.git('show', `${branch}:cart.mjs`)).toBe(AFTER.trim());
    expect(repo.git('status', '--porcelain', '--branch')).toBe('## main');
    expect(readFileSync(join(repo.path, 'cart.mjs'), 'utf8')).toBe(BEFORE);
    const letters = await saved('Export letters', 'letters.jsonl');
    expect([letters.includes('"landed"'), letters.includes(dir)]).toEqual([true, false]);
  });
});

test('paid market missions land together, and one exports as a branch', async ({ sell, dir }) => {
  const { ui, hire, look, system } = await sell();
  await hire('Write the release notes');
  await hire('Write the upgrade guide');
  await ui.open('Missions');
  await ui.press('Land 2 paid');
  await expect(ui.dialog.getByRole('row')).toHaveCount(3);
  await ui.press('Land them', ui.dialog);
  await ui.main.getByRole('radio', { name: 'Landed 2' }).check();
  await ui.main.getByRole('button', { name: /release notes.*Landed.*Paid 100 sats/ }).click();

  const folder = join(dir, 'export');
  mkdirSync(folder);
  await system.choosePath(folder);
  await ui.press('Export a branch');
  const listing = ['-C', folder, 'log', '--glob=refs/heads/boxseat', '--name-only', '--format='];
  const exported = () => spawnSync('git', listing, { encoding: 'utf8' }).stdout;
  await expect.poll(exported).toBe('result.txt\n');

  const unrelated = repositoryIn(dir);
  const branches = () => unrelated.git('branch', '--list', 'boxseat/*');
  await system.choosePath(unrelated.path);
  await ui.press('Export a branch');
  await expect(ui.dialog).toHaveText(/Nothing was exported yet.*shares no history/);
  await expect(ui.dialog).toContainText(unrelated.path);
  await look('export-unrelated');
  expect(branches()).toBe('');
  await ui.press('Export there anyway', ui.dialog);
  await expect(ui.dialog).toBeHidden();
  expect(unrelated.git('show', `${branches()}:result.txt`)).not.toBe('');
});
