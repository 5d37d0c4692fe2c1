// Electron's entry in the window benchmark: the built app, or an empty window, with the same
// listener in front. No debugger is attached, since one slows a start.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { app, BrowserWindow } from 'electron';

const delays = monitorEventLoopDelay({ resolution: 2 });
const page = new Promise((resolve) =>
  app.once('web-contents-created', (_event, contents) =>
    contents.once('dom-ready', () => resolve(contents.mainFrame)),
  ),
);
const commands = {
  inPage: async (code) => (await page).executeJavaScript(code),
  closeWindow: () => BrowserWindow.getAllWindows()[0].close(),
  watchBlocks() {
    delays.reset();
    delays.enable();
  },
  longestBlock: () => delays.max / 1e6,
  quit: () => app.quit(),
};
const answer = async ([name, input]) => process.send([await commands[name](input)]);
process.on('message', (message) => void answer(message));

const { empty } = process.env;
if (empty) {
  app.setPath('userData', empty);
  void app.whenReady().then(() => {
    const window = new BrowserWindow({ width: 1280, height: 800, autoHideMenuBar: true });
    return window.loadURL('data:text/html,<p>Empty</p>');
  });
} else await import('../../out/main/index.js');
