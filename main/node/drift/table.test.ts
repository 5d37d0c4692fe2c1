import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempDir } from '../../../e2e/support/temp.ts';
import { addDriftCommand } from '../../cli/drift.ts';
import { createProgram } from '../../cli/program.ts';
import { CATALOGUE } from './catalogue/catalogue.ts';
import { driftAsMarkdown } from '../../api/drift-text.ts';
import { driftRows } from './table.ts';

const documents = join(import.meta.dirname, '../../../../shared/protocol');

test.skipIf(!existsSync(documents))(
  'the catalogue has a row for each clause and seller section',
  () => {
    const found = (file, pattern) => readFileSync(join(documents, file), 'utf8').match(pattern);
    const clauses = found('clauses-v1.md', /(?<=^\| )\d[\d.-]*/gm);
    // The last two sections are notes on the document itself.
    const sections = found('wire-v2.md', /(?<=^## )V2\.\d+/gm).slice(0, -2);
    const later = found('sessions.md', /(?<=^## )V2\.\d+/gm);
    expect(CATALOGUE.map(({ clause }) => clause)).toEqual([...clauses, ...sections, ...later]);
  },
);

test('the Markdown keeps text in its cell, and counts violations if given them', () => {
  const row = { ...driftRows[0], status: 'deviates', deviation: 'a | b\n<img>', gaps: [] };
  const lines = driftAsMarkdown([row], { [row.clause]: 7 }).split('\n');
  expect(lines[2]).toBe('1 clause: 0 conforming, 1 deliberate deviation, 0 unverified.');
  expect(lines[7]).toContain('| deviates<br>a \\| b \\<img\\> |');
  expect(lines[7]).toMatch(/main\/protocol\/tags\.ts:\d+ .* \| 7 \|$/);
  expect(lines.slice(5, 8).map((line) => line.split(/(?<!\\)\|/).length)).toEqual([9, 9, 9]);
});

async function drift(...flags) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const program = createProgram(() => import('../local-node.ts'));
  addDriftCommand(program);
  await program.parseAsync(['drift', '--home', tempDir(), ...flags], { from: 'user' });
  return write.mock.lastCall[0];
}

test('the command shows what drifts, and everything when asked', async () => {
  const clausesIn = (text) => text.match(/^\S+(?= +(?:conforms|deviates|unverified) )/gm);
  const clausesOf = (rows) => rows.map(({ clause }) => clause);
  const drifting = driftRows.filter(({ status }) => status !== 'conforms');
  expect(clausesIn(await drift())).toEqual(clausesOf(drifting));
  expect(clausesIn(await drift('--all'))).toEqual(clausesOf(CATALOGUE));
  expect(await drift()).toMatch(/Rests on .*\n\n.*\nStrongest evidence: a real peer for \d+,/);
  expect(JSON.parse(await drift('--json'))).toEqual({ rows: driftRows });
  expect(await drift('--markdown')).toBe(driftAsMarkdown(driftRows));
});
