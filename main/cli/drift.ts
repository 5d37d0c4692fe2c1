import type { Command } from 'commander';
import { driftAsMarkdown, driftReasons, driftSummary, evidenceSummary } from '../api/drift-text.ts';
import { contextOf } from './program.ts';

async function drift(flags: { all?: boolean; markdown?: boolean }, command: Command) {
  const context = contextOf(command);
  const rows = await context.withRecords((client) => client.request('drift'));
  const lines = rows
    .filter(({ status }) => flags.all || status !== 'conforms')
    .flatMap((row) => [
      `${row.clause.padEnd(10)} ${row.status.padEnd(11)} ${row.title}`,
      ...[...driftReasons(row), ...row.evidenceNotes].map((reason) => `${' '.repeat(11)}${reason}`),
    ]);
  const text = [...lines, '', driftSummary(rows), evidenceSummary(rows)].join('\n');
  context.print({ rows }, flags.markdown ? driftAsMarkdown(rows).trimEnd() : text);
}

export function addDriftCommand(program: Command): void {
  program
    .command('drift')
    .description('show where this build and the specification differ')
    .option('--all', 'list the clauses that conform too')
    .option('--markdown', 'print the whole table as Markdown')
    .action(drift);
}
