import type { Command } from 'commander';
import { contextOf } from './program.ts';

async function drift(flags: { all?: boolean; markdown?: boolean }, command: Command) {
  const { driftRows: rows } = await import('../node/drift/table.ts');
  const { driftAsMarkdown, driftReasons, driftSummary } = await import('../node/drift/markdown.ts');
  const lines = rows
    .filter(({ status }) => flags.all || status !== 'conforms')
    .flatMap((row) => [
      `${row.clause.padEnd(10)} ${row.status.padEnd(11)} ${row.title}`,
      ...driftReasons(row).map((reason) => `${' '.repeat(11)}${reason}`),
    ]);
  const text = [...lines, '', driftSummary(rows)].join('\n');
  contextOf(command).print({ rows }, flags.markdown ? driftAsMarkdown(rows).trimEnd() : text);
}

export function addDriftCommand(program: Command): void {
  program
    .command('drift')
    .description('show where this build and the specification differ')
    .option('--all', 'list the clauses that conform too')
    .option('--markdown', 'print the whole table as Markdown')
    .action(drift);
}
