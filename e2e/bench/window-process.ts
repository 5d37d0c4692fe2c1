import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findElectron } from '../../scripts/lib/electron-runtime.js';
import { electronFlags } from '../../scripts/lib/window.js';

const PATIENCE_MS = 60_000;
const MS_PER_TICK = 10;

function processTreeOf(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(processTreeOf)];
}

/** Runs in the page. Gives the time of the first frame that shows the text. */
function whenDrawn(text: string) {
  return new Promise((resolve) => {
    const look = () => {
      if (!document.body.textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    look();
  });
}

/** Runs in the page. */
function whenFirstPainted() {
  return new Promise((resolve) => {
    new PerformanceObserver((entries) => {
      const [paint] = entries.getEntriesByName('first-contentful-paint');
      if (paint) resolve(performance.timeOrigin + paint.startTime);
    }).observe({ type: 'paint', buffered: true });
  });
}

/** Boxseat on the home in `dir`, or with `empty` a bare Electron window. */
export function startElectron(dir: string, { empty = false, flags = [] } = {}) {
  const { PATH, DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } = process.env;
  const env = { PATH, DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS, HOME: join(dir, '..') };
  const entry = join(import.meta.dirname, 'window-entry.mjs');
  const startedAt = Date.now();
  const child = spawn(findElectron(), [...electronFlags, ...flags, entry, '--home', dir], {
    env: { ...env, ...(empty && { empty: dir }) },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const ended = once(child, 'exit');
  process.once('exit', () => child.kill());

  async function command(name: string, input?) {
    child.send([name, input]);
    const [[answer]] = await once(child, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) });
    return answer;
  }
  const inPage = (code, input?) => command('inPage', `(${code})(${JSON.stringify(input)})`);
  const sum = (file: string, read: (text: string) => number) =>
    processTreeOf(child.pid).reduce(
      (total, pid) => total + read(readFileSync(`/proc/${pid}/${file}`, 'utf8')),
      0,
    );

  return {
    command,
    inPage,
    drawn: (text: string) => inPage(whenDrawn, text),
    /** A page may draw before its first frame has reached the display. */
    msUntilOnScreen: async (text: string) =>
      Math.max(await inPage(whenDrawn, text), await inPage(whenFirstPainted)) - startedAt,
    /** Proportional, so that a page which its processes share is counted once. Run no other Electron. */
    memoryMiB: () => sum('smaps_rollup', (text) => /^Pss:\s+(\d+)/m.exec(text)[1] / 1024),
    cpuMs: () =>
      sum('stat', (text) => {
        const ticks = text.split(') ').at(-1).split(' ').slice(11, 15);
        return ticks.reduce((total, count) => total + count * MS_PER_TICK, 0);
      }),
    async quit() {
      child.send(['quit']);
      await ended;
    },
  };
}
