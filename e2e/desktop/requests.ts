import type { ElectronApplication } from '@playwright/test';
import { REQUEST_CHANNEL } from '../../preload/channels.ts';

/** Stands between the page and the app, to see the page's requests and to make them slow. */
export async function watchRequests(app: ElectronApplication) {
  await app.evaluate(({ ipcMain }, channel) => {
    const watch = { asked: [], held: new Map(), delayMs: 0 };
    globalThis.requestWatch = watch;
    const answer = ipcMain._invokeHandlers.get(channel);
    ipcMain.removeHandler(channel);
    ipcMain.handle(channel, async (event, name, input) => {
      watch.asked.push({ name, input });
      const reply = await answer(event, name, input);
      await watch.held.get(name)?.promise;
      if (watch.delayMs) await new Promise((done) => setTimeout(done, watch.delayMs));
      return reply;
    });
  }, REQUEST_CHANNEL);

  return {
    /** What has been asked since the last call. */
    take: () => app.evaluate(() => globalThis.requestWatch.asked.splice(0)),
    delay: (ms: number) => app.evaluate((_, ms) => (globalThis.requestWatch.delayMs = ms), ms),

    /** The seat does what is asked, but its answer waits until the returned function is called. */
    async hold(name: string) {
      await app.evaluate((_, name) => {
        globalThis.requestWatch.held.set(name, Promise.withResolvers());
      }, name);
      return () =>
        app.evaluate((_, name) => globalThis.requestWatch.held.get(name).resolve(), name);
    },
  };
}
