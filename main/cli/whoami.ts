import type { Command } from 'commander';
import { contextOf } from './program.ts';

export function addWhoamiCommand(program: Command): void {
  program
    .command('whoami')
    .description("print the seat's public key")
    .action(async (_flags: unknown, command: Command) => {
      const context = contextOf(command);
      const { pubkey, npub } = await context.withRecords((client) => client.request('whoami'));
      const home = context.homeDir;
      context.print({ pubkey, npub, home }, `npub    ${npub}\npubkey  ${pubkey}\nhome    ${home}`);
    });
}
