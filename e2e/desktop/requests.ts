import type { ElectronApplication } from '@playwright/test';
import { REQUEST_CHANNEL } from '../../preload/channels.ts';

/** Stands between the page and the app, to see the page's requests and to make them slow. */
export async function watchRequests(app: ElectronApplication) {
  await app.evaluate(({ ipcMain }, channel) => {
    const watch = { asked: [], held: new Map(), delayMs: 0, allowed: {}, open: 0 };
    globalThis.requestWatch = watch;
    const answer = ipcMain._invokeHandlers.get(channel);
    ipcMain.removeHandler(channel);
    ipcMain.handle(channel, async (event, name, input) => {
      watch.asked.push({ name, input });
      const tables = name === 'saveSettings' ? Object.keys(input) : [];
      const { names = [name], savedTables = tables } = watch.allowed;
      if (!names.includes(name) || tables.some((table) => !savedTables.includes(table)))
        return { ok: false, reason: { code: 'test', sentence: 'The test does not pass this on.' } };
      // A restart is meant to overlap what follows it.
      const counted = name === 'restart' ? 0 : 1;
      watch.open += counted;
      const reply = await answer(event, name, input);
      await watch.held.get(name)?.promise;
      if (watch.delayMs) await new Promise((done) => setTimeout(done, watch.delayMs));
      watch.open -= counted;
      return reply;
    });
  }, REQUEST_CHANNEL);

  return {
    /** What has been asked since the last call. */
    take: () => app.evaluate(() => globalThis.requestWatch.asked.splice(0)),
    unanswered: () => app.evaluate(() => globalThis.requestWatch.open),
    /** Any other request, and a change to any other table of the settings, is refused. */
    allowOnly: (names: string[], savedTables: string[]) =>
      app.evaluate((_, allowed) => void (globalThis.requestWatch.allowed = allowed), {
        names,
        savedTables,
      }),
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
