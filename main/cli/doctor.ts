import type { Command } from 'commander';
import { explain, problemFrom, reasonOf } from '../platform/problem.ts';
import type { Client } from '../api/client.ts';
import type { DoctorReport } from '../api/views/doctor.ts';
import type { CommandContext } from './context.ts';
import { contextOf } from './program.ts';

interface Flags {
  canary?: boolean;
  markdown?: boolean;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check everything that the seat depends on, and say how to fix what is wrong')
    .option(
      '--canary',
      'also push test refs, to see whether the git host enforces token scope and expiry',
    )
    .option('--markdown', 'print the report as Markdown')
    .action(async (flags: Flags, command: Command) => {
      const context = contextOf(command);
      await context.withRecords((client) => examine(context, client, flags));
    });
}

async function examine(context: CommandContext, client: Client, flags: Flags): Promise<void> {
  // Without the key the other checks still run, and the key's own check fails.
  if (client.node.holder === 'command') {
    await context
      .unlockIfProtected(client)
      .catch((error: unknown) => context.note(explain(reasonOf(error))));
  }
  const report = await client.request('runDoctor', { canary: flags.canary ?? false });
  if (!report) {
    const { failure } = await client.request('doctor');
    throw problemFrom(failure ?? { code: 'no_report', sentence: 'The checks did not finish.' });
  }
  context.print(
    report,
    flags.markdown ? await client.request('doctorReport', 'md') : asText(report),
  );
  if (report.checks.some(({ status }) => status === 'fail')) context.fail();
}

function asText({ checks, delivery_path }: DoctorReport): string {
  const rows = checks.map(({ id, status, detail, fix }) => {
    return `${status.toUpperCase()}  ${id}: ${detail}${fix && `\n      Fix: ${fix}`}`;
  });
  return [...rows, '', `Delivery path: ${delivery_path.path}. ${delivery_path.reason}`].join('\n');
}
