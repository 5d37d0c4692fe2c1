import { run } from './shell.js';

/** @param {string[]} args Those of scripts/drift.js. */
export function runDriftScript(...args) {
  run([
    process.execPath,
    '--experimental-strip-types',
    '--no-warnings',
    'scripts/drift.js',
    ...args,
  ]);
}

/** Also Vitest's set-up, which passes an argument of its own. */
export default function buildDriftTable() {
  runDriftScript();
}
