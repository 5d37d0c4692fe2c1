// Every npm script comes through here. It runs on Node 20 with nothing installed, so it is plain
// JavaScript and imports packages only after it has installed them.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installElectron } from './lib/electron-runtime.js';
import { installPinnedNode, isNewEnough, pinnedNode } from './lib/node-runtime.js';
import { attempt, isOnPath, prependPath, root, run } from './lib/shell.js';
import { electronFlags, whyNoWindow } from './lib/window.js';

const [taskName = '', ...args] = process.argv.slice(2);

/** @type {Record<string, () => void | Promise<void>>} */
const tasks = { build, start, test, drift, bench, check, format };

async function build() {
  const { default: buildHelpers } = await import('./lib/helpers.js');
  await buildHelpers();
  run(['electron-vite', 'build', '--logLevel', 'warn']);
}

async function start() {
  const electron = installElectron();
  await build();
  let obstacle = whyNoWindow(electron);
  if (electron && !obstacle) {
    if (attempt([electron, ...electronFlags, '.', ...args])) return;
    obstacle = 'Electron ended with the error above';
  }
  console.log(`No window can open: ${obstacle}.\nRunning the practice trade here instead.\n`);
  run([process.execPath, 'out/main/cli.js', 'demo']);
}

/** The drift table is derived from a whole run of the tests. */
function deriveDrift(/** @type {string[]} */ ...flags) {
  const report = join(root, 'out', 'test-report.json');
  run(['vitest', 'run', '--reporter=default', '--reporter=json', `--outputFile=${report}`]);
  run([process.execPath, '--experimental-strip-types', 'scripts/drift.js', ...flags, report]);
}

async function drift() {
  await build();
  deriveDrift();
}

async function test() {
  installElectron();
  await build();
  if (args.length > 0) return run(['vitest', 'run', ...args]);
  deriveDrift('--check');
  // A virtual display keeps test windows and notifications off the developer's desktop.
  const hidden = isOnPath('xvfb-run') && isOnPath('dbus-run-session');
  const display = hidden
    ? ['xvfb-run', '-a', '-s', '-screen 0 1440x900x24', 'dbus-run-session']
    : [];
  run([...display, 'playwright', 'test']);
}

async function bench() {
  installElectron();
  await build();
  run([process.execPath, '--experimental-strip-types', 'e2e/bench/run.ts', ...args]);
}

function check() {
  run(['prettier', '--check', '--log-level', 'warn', '.']);
  run(['oxlint', '--type-aware', '--deny-warnings']);
  run(['tsc']);
}

function format() {
  run(['prettier', '--write', '--log-level', 'warn', '.']);
}

function installPackages() {
  const stampFile = join(root, 'node_modules', '.boxseat-lock');
  const lock = readFileSync(join(root, 'package-lock.json'));
  const stamp = createHash('sha256').update(lock).digest('hex');
  // With no stamp but npm's own record, someone ran `npm ci` by hand.
  const current = existsSync(stampFile)
    ? readFileSync(stampFile, 'utf8') === stamp
    : existsSync(join(root, 'node_modules', '.package-lock.json'));
  // dugite's install script downloads git, and its failure would fail the whole install.
  if (!current) run(['npm', 'ci', '--include=dev', '--ignore-scripts']);
  writeFileSync(stampFile, stamp);
}

try {
  const task = tasks[taskName];
  if (!task) throw new Error(`Name a task: ${Object.keys(tasks).join(', ')}.`);
  if (isNewEnough(process.versions.node)) {
    installPackages();
    prependPath(dirname(process.execPath));
    prependPath(join(root, 'node_modules', '.bin'));
    await task();
  } else {
    installPinnedNode();
    process.exitCode = attempt([pinnedNode, ...process.argv.slice(1)]) ? 0 : 1;
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
