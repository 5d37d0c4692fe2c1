import { type ElectronApplication, expect } from '@playwright/test';

/**
 * The inspector runs a test's code at once, even in the middle of the app's own, and may then lose
 * the result to the garbage collector. This makes it wait for its turn.
 */
function evaluateInTurn(app: ElectronApplication) {
  const evaluate = app.evaluate.bind(app);
  app.evaluate = (action, input) => {
    const source = `(...args) => new Promise(setImmediate).then(() => (${String(action)})(...args))`;
    // Playwright sends a function as its source.
    return evaluate(
      Object.assign(() => {}, { toString: () => source }),
      input,
    );
  };
}

/**
 * What surrounds the window. No robot can reach a native dialog or a tray's menu, so the test
 * answers for the one and presses the other's real items.
 */
export async function systemOf(app: ElectronApplication) {
  evaluateInTurn(app);
  await app.evaluate(({ dialog, Tray }) => {
    const seen = (globalThis.seen = { questions: [], answers: [] });
    dialog.showMessageBox = async ({ message, buttons }) => {
      seen.questions.push(message);
      // The default is for a test that ends with a job running.
      return { response: buttons.indexOf(seen.answers.shift() ?? 'Quit now') };
    };
    for (const [method, name] of Object.entries({ setContextMenu: 'menu', setImage: 'icon' })) {
      const real = Tray.prototype[method];
      Tray.prototype[method] = function (value) {
        seen[name] = value;
        real.call(this, value);
      };
    }
  });

  /** As it was last drawn: the icon's name, then each label. */
  const tray = () =>
    app.evaluate(() => {
      const { icon = '', menu } = globalThis.seen;
      const labels = menu?.items.map(({ label }) => label).filter(Boolean) ?? [];
      return [/tray-(\w+)/.exec(icon)?.[1], ...labels].join(' | ');
    });

  return {
    tray,
    async pressInTray(label: string) {
      await expect.poll(tray).toContain(`| ${label}`);
      await app.evaluate((_electron, wanted) => {
        globalThis.seen.menu.items.find(({ label }) => label.startsWith(wanted)).click();
      }, label);
    },
    answerNext: (button: string) =>
      app.evaluate((_electron, answer) => void globalThis.seen.answers.push(answer), button),
    questions: () => app.evaluate(() => globalThis.seen.questions),
    /** Every file dialog from now on gives this path. */
    choosePath: (path: string) =>
      app.evaluate(({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ canceled: false, filePath });
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
      }, path),
    windows: () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length),
    shrinkWindow: () =>
      app.evaluate(({ BrowserWindow }) => {
        for (const window of BrowserWindow.getAllWindows())
          window.setSize(...window.getMinimumSize());
      }),
    closeWindow: () =>
      app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close()),
  };
}
