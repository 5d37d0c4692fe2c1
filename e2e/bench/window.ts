import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { figure, median, table, verdict } from './figures.ts';

const DISPLAY = ['-a', '-s', '-screen 0 1440x900x24', 'dbus-run-session'];

function againstEmpty(work: string, empty: number, ours: number, unit: string, target: number) {
  const ratio = ours / empty;
  const judged = `${target} times, ${verdict(ratio <= target)}`;
  const both = `${figure(ours)} ${unit}, ${ratio.toFixed(2)} times an empty window's ${figure(empty)}`;
  return [work, both, judged];
}

function withinMs(work: string, ms: number, target: number) {
  return [work, `${figure(ms)} ms`, `${target} ms, ${verdict(ms <= target)}`];
}

const ROWS = {
  starts: ({ empty, usable }) => [
    againstEmpty("Start to Home with the seat's figures", median(empty), median(usable), 'ms', 1.5),
  ],
  idle: ({ emptyMiB, oursMiB, trayPercent }) => [
    againstEmpty('Idle memory of all processes (PSS)', emptyMiB, oursMiB, 'MiB', 1.4),
    ['In the tray', `${trayPercent.toFixed(2)}% of a core`, `1%, ${verdict(trayPercent < 1)}`],
  ],
  busy: ({ rowMs, mainBlockMs, rendererBlockMs }) => [
    withinMs('100,000 offers and 200 a second: relay to row, median', median(rowMs), 100),
    withinMs('The same, slowest of 2,000', Math.max(...rowMs), 100),
    withinMs('Longest block of the main process', mainBlockMs, 50),
    withinMs('Longest block of the renderer', rendererBlockMs, 50),
  ],
};

/** The desktop app on a virtual display. `only` is one of starts, idle and busy. */
export function windowFigures(only = '') {
  const dir = mkdtempSync(join(tmpdir(), 'bx-'));
  try {
    const measure = [
      ...process.execArgv,
      join(import.meta.dirname, 'window-measure.ts'),
      dir,
      only,
    ];
    execFileSync('xvfb-run', [...DISPLAY, process.execPath, ...measure], {
      stdio: 'pipe',
      encoding: 'utf8',
    });
    const samples = JSON.parse(readFileSync(join(dir, 'samples.json'), 'utf8'));
    const rows = Object.entries(samples).flatMap(([name, measured]) => ROWS[name](measured));
    return table(['Window', 'Boxseat', 'Target'], rows);
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}
