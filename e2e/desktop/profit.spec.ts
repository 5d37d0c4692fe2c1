import { expect } from '@playwright/test';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { test } from './selling.fixture.ts';

// The test agent says that each of its turns, a probe too, costs $0.25.
test('a seat with no [pricing] is told of its loss, and Profit shows how to end it', async ({
  sell,
}) => {
  const { ui, look, saved, hire, buyer, seller } = await sell({
    seller: { agent_command: testAgentArgv() },
  });
  await hire('Rename the helper', { sats: 100 });
  await expect(ui.main).toContainText(
    /losing money.*kept 99 sats after fees.*\$0\.50.*more than \$505,051/,
  );
  await expect(ui.main).toHaveText(/after fees99 .*Profit todayUnknown/);
  await look('home-losing');

  await ui.press('Open Profit');
  await expect(ui.main).toContainText('No exchange rate is set');
  await ui.press('Open Settings');
  await ui.main.getByLabel('Stop a job that has cost').fill('3');
  await ui.press('Save');
  await expect(ui.main.getByRole('alert')).toContainText(
    '“Stop a job that has cost” needs an exchange rate',
  );
  await ui.main.getByLabel('One bitcoin is worth').fill('$100,000');
  await ui.press('Save');
  await ui.press('Add a price');
  await ui.submit({ Model: 'Own-4.5', Input: '0.5', Output: '2' }, 'Save');
  await expect(ui.main).toContainText('own-4.5 $0.50 in and $2.00 out');
  await ui.press('Add a price');
  await ui.submit({ Model: 'test-model', Input: '1', Output: '5', 'Cache read': '0.1' }, 'Save');
  await expect(ui.dialog).toBeHidden();
  await look('settings-costs');
  await ui.press('Price and listing');
  await expect(ui.main).toContainText(
    /\(test-model\), a usual job costs about \$0\.30.*At 100 sats, such a job would lose money/,
  );

  await hire('Write the migration', { sats: 2000 });
  await hire(`Port the parser\n${script('crash')}`, { sats: 1000 });
  await ui.open('Profit');
  await expect(ui.main).toHaveText(/Revenue\$2\.10 2,100 sats/);
  await expect(ui.main.locator('.recharts-bar-rectangle path').first()).toBeVisible();
  await look('profit');
  expect(await saved('Export CSV', 'profit.csv')).toMatch(
    /"paid","Write the migration".*,100000,"job",2,/,
  );
  await ui.tab('By kind of job');
  await expect(ui.panel).toHaveText(/New work.*Agent tests/);
  await ui.tab('Worst losses');
  await ui.press('Rename the helper');
  await expect(ui.mission).toContainText('$0.25 in 1 call, against a price of 100 sats ($0.10)');

  await ui.open('Profit');
  await ui.main.getByText('What if').click();
  const suggested = ui.main.getByRole('row', { name: /suggested price/ });
  await expect(suggested).toContainText(/[12],000 sats/);
  await expect(ui.main).toContainText('too few for more than a guess');
  await ui.main.getByLabel('Minimum margin').fill('10');
  await look('profit-what-if');
  await ui.press('Apply…', ui.main.getByRole('row', { name: /terms above/ }));
  await expect(ui.dialog).toContainText('100 sats or more for a job, with a margin of 10%');
  await ui.press('Apply', ui.dialog);
  await expect(ui.dialog).toBeHidden();

  buyer.offer('Tidy the notes', 120, { target: seller });
  await ui.open('Offers');
  const row = ui.main.getByRole('option', { name: /Tidy the notes/ });
  await expect(row).toContainText(/loss expected.*below your margin/);
  await expect(ui.main.getByRole('option', { name: /Port the parser/ })).not.toContainText(
    'expected',
  );
  await row.click();
  await ui.tab('Expected profit');
  await expect(ui.panel).toContainText('going by 2 earlier jobs');
  await look('offer-profit');

  await ui.open('Profit');
  await ui.main.getByText('Won and lost').click();
  await expect(ui.main.getByRole('table')).toHaveText(
    /Seen4.*Claimed3.*Below your margin 1.*Won3.*Delivered2.*Paid2/,
  );
  await look('profit-offers');
});
