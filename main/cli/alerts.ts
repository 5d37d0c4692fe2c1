import type { Command } from 'commander';
import { contextOf } from './program.ts';

export function addAlertCommands(program: Command): void {
  program
    .command('alerts')
    .description('the webhook that tells your phone')
    .command('test')
    .description('send one alert to alerts.webhook_url')
    .action(async (_flags: unknown, command: Command) => {
      const context = contextOf(command);
      await context.withRecords((client) => client.request('testAlert'));
      context.print({ sent: true }, 'The webhook took a test alert.');
    });
}
