import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { Preferences } from '../../main/desktop/preferences.ts';
import { startServices } from '../../main/practice/services.ts';
import { buildOffer } from '../../main/protocol/buyer/offer.ts';
import { buildSwarm } from '../../main/protocol/buyer/swarms.ts';
import { createSigner, generateSecretKey } from '../../main/protocol/events.ts';
import { buildProfile } from '../../main/protocol/profile.ts';
import { liveSeatOn } from '../support/live-home.ts';
import { onLoopback, test as base, withWindow } from './app.fixture.ts';

const now = () => Math.floor(Date.now() / 1000);

/** Someone with a name on the relay, who publishes whatever the test asks. */
function peerOn({ server }, name: string, signer = createSigner(generateSecretKey())) {
  const publish = ({ draft }, ageSecs = 0) => {
    const event = signer.sign({ ...draft, created_at: now() - ageSecs });
    server.relay.inject(event);
    return event;
  };
  const draftOffer = (task: string, amount: number, terms = {}) =>
    buildOffer({ signer }, { lane: 'v1', task, amount, deadline: now() + 3600, ...terms });
  const openSwarm = (listing: { name: string; about: string }) => {
    const swarm = `${signer.pubkey}:swarm`;
    publish(buildSwarm({ swarm, isOpen: true, privateTasks: false, ...listing }));
    return swarm;
  };
  publish(buildProfile({ name, about: '' }));
  return {
    signer,
    publish,
    draftOffer,
    openSwarm,
    offer: (...terms) => publish(draftOffer(...terms)),
  };
}

/** What the specs of the screens ask of a window, beyond finding things in it. */
export function inspecting({ app, ui }, dir: string) {
  const resize = async (width: number, height: number) => {
    await app.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(...size),
      [width, height],
    );
    await ui.page.waitForFunction((wanted) => innerWidth === wanted, width);
  };

  return {
    resize,

    /** Axe in both themes; then, at the smallest size, nothing may need scrolling sideways. */
    look: async (name: string) => {
      await ui.expectAccessible(name);
      await resize(900, 600);
      const tooWide = () =>
        [...document.querySelectorAll('header, .toolbar, .scroller, [role=tabpanel], .form-body')]
          .filter((box) => box.scrollWidth > box.clientWidth + 1)
          .map((box) => box.outerHTML.slice(0, 150));
      await expect.poll(() => ui.page.evaluate(tooWide), { message: name }).toEqual([]);
      const folder = process.env.SCREENSHOTS;
      if (folder) await ui.page.screenshot({ path: `${folder}/${name}-small.png` });
      await resize(1280, 800);
    },

    /** Presses a button that asks where to save a file, and gives what it wrote. */
    saved: async (button: string, name: string) => {
      const file = join(dir, name);
      await app.evaluate(({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ canceled: false, filePath });
      }, file);
      await ui.press(button);
      await expect.poll(() => existsSync(file)).toBe(true);
      await expect(ui.main.getByRole('button', { name: button, exact: true })).toBeEnabled();
      return readFileSync(file, 'utf8');
    },

    clipboard: () => app.evaluate(({ clipboard }) => clipboard.readText()),
  };
}

/** `sell` opens the app on a live seat. Its market is on loopback, and in the test's hands. */
export const test = base.extend({
  async services({ dir }, provide) {
    const services = await startServices({ dir: join(dir, 'market'), inputFeePpk: 100 });
    await provide(services);
    await services.close();
  },
  async sell({ dir, services, start }, provide) {
    await provide(async (settings = {}, { hosted, prepare } = {}) => {
      const { home, pubkey: seller } = liveSeatOn(services, join(dir, 'seat'), settings);
      new Preferences(home).update({ notifications: false });
      const buyer = peerOn(services, 'release-bot', services.buyerSigner);
      prepare?.(home);
      const window = await withWindow(await (hosted ? start(...onLoopback(hosted)) : start([])));
      await expect(window.ui.main).toContainText('The seat is open for work');
      return {
        ...window,
        ...inspecting(window, dir),
        home,
        seller,
        buyer,
        peer: (name: string) => peerOn(services, name),
        hire: (task: string, terms = {}) => services.buyer.post({ task, seller, ...terms }),
      };
    });
  },
});
