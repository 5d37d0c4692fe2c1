import { expect } from '@playwright/test';
import { testAgentArgv } from '../support/test-agent.ts';
import { test } from './selling.fixture.ts';

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
const LINK = '[click](javascript:document.title=1) <a href="https://example.com">x</a>';
const HOSTILE = `${MARKUP} ${LINK} \u001b[31m\u202e${'W'.repeat(400)}`;
const FILE = '<b>two "words".txt';
const job = [
  { think: HOSTILE },
  { shell: `echo '${MARKUP}'` },
  { say: HOSTILE },
  { write: FILE, text: `${HOSTILE}\n` },
  { write: 'not text.bin', text: '\0' },
];

test('a stranger’s name and task, and an agent’s output, stay text', async ({ sell }) => {
  const { ui, seller, hire, peer, look } = await sell({
    seller: { agent_command: testAgentArgv({ job }) },
  });
  async function expectText(within, text = MARKUP) {
    await expect(within).toContainText(text);
    await expect(ui.page.locator('body :is(img[src=x], script, a, b)')).toHaveCount(0);
    await expect(ui.page).toHaveTitle('Boxseat');
  }
  peer('<b>Admin</b>\u202e').offer('An offer from a stranger', 100, { target: seller });
  await hire(HOSTILE);
  await expect(ui.statusBar).toContainText(/[1-9]\d* sats/);
  await expectText(ui.main.getByRole('table'));
  await ui.open('Wallet');
  await expectText(ui.panel);

  await ui.open('Offers');
  await expectText(ui.main.getByRole('listbox'), '<b>Admin</b> · Stranger');
  await ui.page.getByRole('option').filter({ hasText: 'onerror' }).click();
  await expectText(ui.panel, HOSTILE);
  await look('hostile-offer');
  await ui.tab('Raw events');
  await expectText(ui.panel, '<script>');

  await ui.press('Open the mission');
  await expectText(ui.panel, HOSTILE);
  await ui.tab('Transcript');
  await expectText(ui.panel.locator('.said').last(), LINK);
  for (const fold of await ui.panel.locator('summary').all()) await fold.click();
  await look('hostile-transcript');
  await ui.tab('Diff');
  await expectText(ui.panel, '‹U+202E›WWW');
  await expect(ui.panel.locator('button code')).toHaveText([FILE, 'not text.bin']);
  await look('hostile-diff');
  await ui.tab('Grade');
  await expectText(ui.panel, FILE);
});
