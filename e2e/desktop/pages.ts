import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** The window as a person finds things in it: by role and by name. */
export function windowOf(page: Page) {
  const main = page.getByRole('main');
  const dialog = page.getByRole('dialog');
  const press = (name: string | RegExp, within = main) =>
    within.getByRole('button', { name, exact: true }).click();
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  const open = async (name: string) => {
    await press(name, page.getByRole('navigation', { name: 'Screens' }));
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
  };

  return {
    page,
    main,
    dialog,
    statusBar: page.getByRole('contentinfo'),
    panel: page.getByRole('tabpanel'),
    offer: page.getByRole('region', { name: 'Offer', exact: true }),
    mission: page.getByRole('region', { name: 'Mission', exact: true }),
    press,
    tab,
    open,

    /** Fills a dialog's fields by their labels, and presses its button. */
    async submit(fields: Record<string, string>, button: string) {
      for (const [label, value] of Object.entries(fields)) {
        await dialog.getByLabel(label, { exact: true }).fill(value);
      }
      await press(button, dialog);
    },

    async openSettings(section: string) {
      await open('Settings');
      await press(section);
    },

    async tabTo(name: string) {
      const target = page.getByRole('button', { name, exact: true });
      await expect(target).toBeVisible();
      for (let presses = 0; presses < 60; presses++) {
        if (await target.evaluate((button) => button === document.activeElement)) break;
        await page.keyboard.press('Tab');
      }
      await expect(target).toBeFocused();
    },

    /** In both themes. With SCREENSHOTS set to a folder, it also saves a picture of each. */
    async expectAccessible(name: string) {
      await expect(page.locator('.late:visible')).toHaveCount(0);
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        const folder = process.env.SCREENSHOTS;
        if (folder) await page.screenshot({ path: `${folder}/${name}-${colorScheme}.png` });
        // Its usual mode opens a second page, which Electron cannot.
        const axe = new AxeBuilder({ page })
          .setLegacyMode()
          .options({ resultTypes: ['violations'] });
        // Only the colours differ between the two.
        if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
        const { violations } = await axe.analyze();
        const faults = violations
          .filter(({ impact }) => impact === 'serious' || impact === 'critical')
          .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
        expect.soft(faults, `${name}, ${colorScheme}`).toEqual([]);
      }
    },
  };
}
