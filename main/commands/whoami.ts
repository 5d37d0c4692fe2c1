import type { Command } from 'commander';
import { contextOf } from './program.ts';

export function addWhoamiCommand(program: Command): void {
  program
    .command('whoami')
    .description("print the seat's public key")
    .action(async (_flags: unknown, command: Command) => {
      const context = contextOf(command);
      const { createSigner } = await import('../protocol/events.ts');
      const { npubEncode } = await import('nostr-tools/nip19');
      const { pubkey } = createSigner((await context.keys()).secretKey);
      const npub = npubEncode(pubkey);
      const home = context.home.dir;
      context.print({ pubkey, npub, home }, `npub    ${npub}\npubkey  ${pubkey}\nhome    ${home}`);
    });
}
