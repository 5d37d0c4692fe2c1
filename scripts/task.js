// Every npm script comes through here. It runs on Node 20 with nothing installed, so it is plain
// JavaScript and imports packages only after it has installed them.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import buildDriftTable, { runDriftScript } from './lib/drift-table.js';
import { installElectron } from './lib/electron-runtime.js';
import { installPinnedNode, isNewEnough, pinnedNode, recordNode } from './lib/node-runtime.js';
import { follow, isOnPath, prependPath, root, run } from './lib/shell.js';
import { openWindow, whyNoWindow } from './lib/window.js';

const [taskName = '', ...args] = process.argv.slice(2);

/** @type {Record<string, () => void | Promise<void>>} */
const tasks = {
  build,
  start,
  test: () => test('quick'),
  'test:full': () => test('full'),
  drift,
  bench,
  check,
  format,
  package: makeInstallers,
};

async function build() {
  const { default: buildHelpers } = await import('./lib/helpers.js');
  await buildHelpers();
  buildDriftTable();
  run(['electron-vite', 'build', '--logLevel', 'warn']);
  recordNode();
}

async function start() {
  const electron = installElectron();
  await build();
  const obstacle = electron
    ? (whyNoWindow(electron) ?? (await openWindow(electron, args)))
    : 'Electron could not be downloaded';
  if (!obstacle) return;
  if (args.includes('--smoke-test')) throw new Error(`The smoke test failed: ${obstacle}.`);
  console.log(`No window can open: ${obstacle}.\nRunning the practice trade here instead.\n`);
  run([process.execPath, 'out/main/cli.js', 'demo']);
}

async function makeInstallers() {
  await build();
  const { buildDeb, buildRelease, installBundledGit } = await import('./lib/installers.js');
  const release = args.includes('--release');
  if (!installBundledGit()) {
    if (release) throw new Error("A release bundles dugite's git, which could not be downloaded.");
    console.error("dugite's git could not be downloaded, so the app will use the system's.");
  }
  if (release || process.platform !== 'linux') await buildRelease();
  else console.log(await buildDeb(join(root, 'dist')));
}

/** Runs Vitest, and hands its results to the drift table. */
function runVitest(/** @type {string[]} */ vitestFlags, /** @type {string[]} */ driftFlags) {
  const report = join(root, 'out', 'test-report.json');
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile=${report}`];
  run(['vitest', 'run', ...vitestFlags, ...reporters]);
  runDriftScript(...driftFlags, report);
}

async function drift() {
  await build();
  runVitest(args, []);
}

/** @param {'quick' | 'full'} suite */
async function test(suite) {
  installElectron();
  await build();
  if (args.length > 0) return run(['vitest', 'run', ...args]);
  runVitest(['--project', suite], ['--check']);
  // A virtual display keeps test windows and notifications off the developer's desktop.
  const hidden = isOnPath('xvfb-run') && isOnPath('dbus-run-session');
  const display = hidden
    ? ['xvfb-run', '-a', '-s', '-screen 0 1440x900x24', 'dbus-run-session']
    : [];
  run([...display, 'playwright', 'test', '--project', suite]);
}

async function bench() {
  installElectron();
  await build();
  run([process.execPath, '--experimental-strip-types', 'e2e/bench/run.ts', ...args]);
}

async function check() {
  const faults = (await import('./lib/layers.js')).layerFaults();
  if (faults.length > 0) throw new Error(faults.join('\n'));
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
  const stamped = existsSync(stampFile);
  if (stamped && readFileSync(stampFile, 'utf8') === stamp) return;
  // With no stamp but npm's own record, someone ran `npm ci` by hand.
  if (stamped || !existsSync(join(root, 'node_modules', '.package-lock.json'))) {
    // dugite's install script downloads git, and its failure would fail the whole install.
    // `npm install --global` passes its setting on to its scripts.
    run(['npm', 'ci', '--include=dev', '--ignore-scripts', '--global=false']);
  }
  writeFileSync(stampFile, stamp);
}

try {
  const task = tasks[taskName];
  if (!task) throw new Error(`Name a task: ${Object.keys(tasks).join(', ')}.`);
  if (isNewEnough(process.versions.node)) {
    // First, so that npm too runs on this Node.
    prependPath(dirname(process.execPath));
    installPackages();
    prependPath(join(root, 'node_modules', '.bin'));
    await task();
  } else {
    installPinnedNode();
    process.exitCode = (await follow([pinnedNode, ...process.argv.slice(1)])).status ?? 1;
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
