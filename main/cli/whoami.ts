import type { Command } from 'commander';
import { contextOf } from './program.ts';

export function addWhoamiCommand(program: Command): void {
  program
    .command('whoami')
    .description("print the seat's public key")
    .action(async (_flags: unknown, command: Command) => {
      const context = contextOf(command);
      const { npubEncode } = await import('nostr-tools/nip19');
      const pubkey = await context.pubkey();
      const npub = npubEncode(pubkey);
      const home = context.home.dir;
      context.print({ pubkey, npub, home }, `npub    ${npub}\npubkey  ${pubkey}\nhome    ${home}`);
    });
}
