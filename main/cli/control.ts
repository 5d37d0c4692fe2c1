// The commands that operate a running seat.
import { once } from 'node:events';
import type { Command } from 'commander';
import { explain, problemFrom } from '../platform/problem.ts';
import { count, oneLine } from '../platform/text.ts';
import type { Client } from '../api/client.ts';
import { noSeat } from '../api/socket.ts';
import type { CommandContext } from './context.ts';
import { contextOf } from './program.ts';
import { inSnakeCase } from './terminal.ts';

const isRunning = (client: Client) => client.node.holder !== 'command';

async function printStatus(context: CommandContext, client: Client): Promise<void> {
  const status = await client.request('status');
  const { earning, paused, slots, balanceSats, warnings } = status;
  const lines = [
    oneLine(explain(earning), 1000),
    ...(paused && earning.code !== 'paused' ? ['It is paused.'] : []),
    `Slots    ${slots.free} of ${slots.total} free`,
    `Balance  ${count(balanceSats, 'sat')}`,
    ...warnings.map((warning) => `Warning  ${oneLine(warning, 1000)}`),
  ];
  context.print(inSnakeCase(status), lines.join('\n'));
}

function setPaused(context: CommandContext, paused: boolean): Promise<void> {
  return context.withHome(async (client) => {
    await client.request('setPaused', paused);
    await printStatus(context, client);
  });
}

function unlock(context: CommandContext): Promise<void> {
  return context.withRecords(async (client) => {
    if (!isRunning(client)) throw noSeat(context.homeDir);
    if ((await client.request('overview')).state === 'locked') await context.unlock(client);
    await printStatus(context, client);
  });
}

function stop(context: CommandContext, now: boolean): Promise<void> {
  return context.withRecords(async (client) => {
    if (!isRunning(client)) return context.print({ stopped: false }, 'No seat is running.');
    let told = 0;
    const tell = (left = 0) => {
      if (now || left === 0 || left === told) return;
      told = left;
      context.note(
        `Waiting for ${count(left, 'job')}, claimed or running. With --now it does not.`,
      );
    };
    tell((await client.request('overview')).seat?.unfinished);
    client.onEvent((event) => event.type === 'overview' && tell(event.overview.seat?.unfinished));
    await client.request('stop', { now });
    const end = await client.closed;
    if (end.code !== 'stopped') throw problemFrom(end);
    context.print({ stopped: true }, 'The seat has stopped.');
  });
}

function watch(context: CommandContext): Promise<void> {
  return context.withRecords(async (client) => {
    if (!isRunning(client)) throw noSeat(context.homeDir);
    const lines: string[] = [];
    client.onEvent((event) => {
      if (event.type !== 'log') return;
      // With --json, stdout is one value, so it can only come at the end.
      if (context.json) lines.push(event.line.trimEnd());
      (context.json ? process.stderr : process.stdout).write(event.line);
    });
    const interrupted = context.interrupted();
    context.note(oneLine(explain((await client.request('status')).earning), 1000));
    const readerLeft = once(process.stdout, 'error').then(() => {});
    const end = await Promise.race([client.closed, interrupted, readerLeft]);
    if (end && end.code !== 'stopped')
      throw problemFrom({ code: end.code, sentence: end.sentence });
    if (context.json) context.print({ lines }, '');
  });
}

export function addControlCommands(program: Command): void {
  const add = (
    name: string,
    description: string,
    run: (context: CommandContext) => Promise<void>,
  ) =>
    program
      .command(name)
      .description(description)
      .action((_flags: unknown, command: Command) => run(contextOf(command)));
  add('status', 'say whether the seat is earning and, if not, why', (context) =>
    context.withRecords((client) => printStatus(context, client)),
  );
  add('pause', 'take no new work; jobs and payments go on', (context) => setPaused(context, true));
  add('resume', 'take work again', (context) => setPaused(context, false));
  program
    .command('stop')
    .description('finish the claims and the jobs, and then end the seat')
    .option('--now', 'end it at once; market jobs resume at the next start')
    .action(({ now = false }: { now?: boolean }, command: Command) =>
      stop(contextOf(command), now),
    );
  add('unlock', 'give a seat that waits its passphrase', unlock);
  add('watch', "follow the running seat's decisions", watch);
}
