// node scripts/drift.js [--check] [report.json]
// The report comes from a whole run of `vitest run --reporter=json --outputFile=report.json`.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { CATALOGUE } from '../main/node/drift/catalogue/catalogue.ts';
import { refreshTable, TABLE_FILE } from '../main/node/drift/refresh.ts';
import { root } from './lib/shell.js';

/** @param {string} file */
function readReport(file) {
  const report = JSON.parse(readFileSync(file, 'utf8'));
  if (Array.isArray(report?.testResults)) return report;
  throw new Error(`${file} is not a report from vitest's JSON reporter.`);
}

async function formatTable() {
  const filepath = join(root, TABLE_FILE);
  const options = { ...(await resolveConfig(filepath)), filepath };
  writeFileSync(filepath, await format(readFileSync(filepath, 'utf8'), options));
}

try {
  const { values, positionals } = parseArgs({
    options: { check: { type: 'boolean', default: false } },
    allowPositionals: true,
  });
  const [reportFile] = positionals;
  const { faults, notes } = refreshTable({
    root,
    catalogue: CATALOGUE,
    report: reportFile === undefined ? undefined : readReport(reportFile),
    check: values.check,
    inCi: process.env.CI === 'true',
  });
  for (const note of notes) console.log(note);
  if (faults.length > 0) throw new Error(faults.join('\n'));
  if (!values.check) await formatTable();
  console.log(values.check ? `${TABLE_FILE} is current.` : `Wrote ${TABLE_FILE}.`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
