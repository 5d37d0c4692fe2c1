import { expect } from '@playwright/test';
import { test } from './selling.fixture.ts';

const folder = process.env.GUIDE_PICTURES;

test('the guide’s pictures are taken', async ({ sell, services }) => {
  test.skip(!folder, 'Set GUIDE_PICTURES=docs/pictures to take them again.');
  const { ui, hire, peer, resize } = await sell({
    profile: { name: 'Night shift', about: 'Small fixes, done while you sleep.' },
    pricing: { usd_per_btc: 100_000 },
  });
  await resize(1120, 700);
  await ui.page.emulateMedia({ colorScheme: 'light' });
  peer('docs-bot').offer('Translate the install guide into Spanish', 900);
  await hire('Add a --json flag to the export command', { sats: 40 });
  await hire('Speed up the thumbnail cache', { sats: 2048 });
  await hire('Port the date parser to TypeScript', { sats: 1024 });
  await expect(ui.statusBar).toContainText('3,070 sats');

  const preparations = {
    Home: () => expect(ui.main).toContainText('thumbnail'),
    Offers: () => ui.page.getByRole('option', { name: '--json' }).click(),
    Missions: () => ui.main.getByText('Port the date parser').first().click(),
    Wallet: () => expect(ui.main.getByLabel('Sats kept each day')).toBeVisible(),
    Profit: () => expect(ui.main.locator('.recharts-surface').first()).toBeVisible(),
    Swarms: async () => {
      services.openSwarm();
      peer('docs-bot').openSwarm({
        name: 'Docs in Spanish',
        about: 'Translate one page at a time.',
      });
      await ui.press('Look again');
      await ui.press('Join…', ui.main.getByRole('row', { name: 'Practice glossary' }));
      await ui.press('Join and allow this buyer', ui.dialog);
      await expect(ui.main).toContainText(/Earned200 sats.*Docs in Spanish.*docs-bot/);
    },
    Doctor: async () => {
      await ui.press('Run the checks');
      await expect(ui.main).toContainText('Checked at');
    },
    Settings: () => {},
  };
  for (const [screen, prepare] of Object.entries(preparations)) {
    await ui.open(screen);
    await prepare();
    await expect(ui.page.locator('.late')).toHaveCount(0);
    await ui.page.screenshot({ path: `${folder}/${screen.toLowerCase()}.png` });
  }
});
