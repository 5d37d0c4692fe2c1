import { expect } from '@playwright/test';
import { test } from './app.fixture.ts';

test('the operator plays the buyer, and reads the session as one conversation', async ({
  launch,
}) => {
  const { ui } = await launch();
  const turn = (number: number) => ui.offer.getByRole('listitem', { name: `Turn ${number}` });
  const reply = async (text: string) => {
    await ui.offer.getByLabel('Reply as the practice buyer').fill(text);
    await ui.press('Send the reply', ui.offer);
  };
  await expect(ui.statusBar).toContainText('100 play sats');
  await ui.open('Offers');
  await ui.press('Post a task');
  await ui.submit({ Task: 'Write slugify(text), with <b>tests</b>' }, 'Post the task');
  await expect(turn(1)).toContainText(/with <b>tests<\/b>.*Paid 100 sats, kept 100 sats/);
  await expect(ui.offer).toContainText('Parked until');

  await reply('Limit the length of a slug.');
  await expect(turn(2)).toContainText(/Asks a question.*How many characters.*Paid 100 sats/);
  await reply('At most 40 characters.');
  await expect(turn(3)).toContainText('Paid 100 sats');
  await ui.press('Changes', turn(3));
  await expect(turn(3)).toContainText(/1 file changed.*slice\(0, 40\)/);
  await expect(ui.statusBar).toContainText('400 play sats');
  await ui.expectAccessible('conversation');

  await ui.press('End…', ui.offer);
  await ui.submit({}, 'End the session');
  await expect(ui.offer).toContainText('The session has ended. You ended it.');
  await expect(ui.offer.getByLabel('Reply as the practice buyer')).toHaveCount(0);
});
