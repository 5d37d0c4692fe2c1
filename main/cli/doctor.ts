import type { Command } from 'commander';
import type { DoctorReport } from '../node/doctor/report.ts';
import { contextOf } from './program.ts';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check everything that the seat depends on, and say how to fix what is wrong')
    .option(
      '--canary',
      'also push test refs, to see whether the git host enforces token scope and expiry',
    )
    .option('--markdown', 'print the report as Markdown')
    .action(async (flags: { canary?: boolean; markdown?: boolean }, command: Command) => {
      const context = contextOf(command);
      const { runDoctor } = await import('../node/doctor/run.ts');
      const { reportAsMarkdown } = await import('../node/doctor/markdown.ts');
      const report = await runDoctor({ home: context.home, unlock: () => context.keys() }, flags);
      context.print(report, flags.markdown ? reportAsMarkdown(report) : asText(report));
      if (report.checks.some(({ status }) => status === 'fail')) context.fail();
    });
}

function asText({ checks, delivery_path }: DoctorReport): string {
  const rows = checks.map(({ id, status, detail, fix }) => {
    return `${status.toUpperCase()}  ${id}: ${detail}${fix && `\n      Fix: ${fix}`}`;
  });
  return [...rows, '', `Delivery path: ${delivery_path.path}. ${delivery_path.reason}`].join('\n');
}
