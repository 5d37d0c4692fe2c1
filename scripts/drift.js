// node scripts/drift.js [[--check] report.json]
// Records the results in a report of vitest's JSON reporter, or checks the recorded ones against
// it. Then it writes the table that the app shows.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CATALOGUE } from '../main/node/drift/catalogue/catalogue.ts';
import { buildTable, refreshResults } from '../main/node/drift/refresh.ts';
import { root } from './lib/shell.js';

/** @param {string} file */
function readReport(file) {
  const report = JSON.parse(readFileSync(file, 'utf8'));
  if (Array.isArray(report?.testResults)) return report;
  throw new Error(`${file} is not a report from vitest's JSON reporter.`);
}

try {
  const { values, positionals } = parseArgs({
    options: { check: { type: 'boolean', default: false } },
    allowPositionals: true,
  });
  for (const file of positionals) {
    const { faults, notes } = refreshResults({
      root,
      catalogue: CATALOGUE,
      report: readReport(file),
      check: values.check,
      inCi: process.env.CI === 'true',
    });
    for (const note of notes) console.log(note);
    if (faults.length > 0) throw new Error(faults.join('\n'));
  }
  mkdirSync(join(root, 'out'), { recursive: true });
  writeFileSync(join(root, 'out', 'drift.json'), JSON.stringify(buildTable(root, CATALOGUE).rows));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
