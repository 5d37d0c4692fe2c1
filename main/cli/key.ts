import type { Command } from 'commander';
import type { CommandContext } from './context.ts';
import { contextOf } from './program.ts';

type Vault = typeof import('../home/vault/protection.ts');

/** Each subcommand ends by saying how the seat is protected now. */
function action(change?: (context: CommandContext, vault: Vault) => Promise<void>) {
  return async (_flags: unknown, command: Command) => {
    const context = contextOf(command);
    const vault = await import('../home/vault/protection.ts');
    await context.pubkey();
    await change?.(context, vault);
    const { passphrase, keychain, plainKeyFile } = vault.protectionOf(context.home);
    const locks = keychain ? 'the keychain and a recovery passphrase' : 'a passphrase';
    const reminder =
      ' The plain key file still opens them: run "boxseat export FILE", then "boxseat key remove-plain".';
    const text = passphrase
      ? `The key and the proofs are protected by ${locks}.${plainKeyFile ? reminder : ''}`
      : 'The key is a plain file that only your account can read.';
    context.print({ passphrase, keychain, plain_key_file: plainKeyFile }, text);
  };
}

async function protect(context: CommandContext, vault: Vault): Promise<void> {
  vault.requireUnprotected(context.home);
  const keys = await context.keys();
  await vault.protect(context.home, keys, { passphrase: await context.newPassphrase() });
}

async function changePassphrase(context: CommandContext, vault: Vault): Promise<void> {
  vault.requireVault(context.home);
  await vault.changePassphrase(context.home, await context.keys(), await context.newPassphrase());
}

function removePlain(context: CommandContext, vault: Vault): Promise<void> {
  return context.withStore((store) => vault.removePlainKey({ home: context.home, store }));
}

async function unprotect(context: CommandContext, vault: Vault): Promise<void> {
  await vault.unprotect(context.home, await context.keys());
}

export function addKeyCommands(program: Command): void {
  const key = program.command('key').description("protect the seat's key and proofs");
  const command = (name: string, description: string) => key.command(name).description(description);
  command('status', 'say how they are protected').action(action());
  command('protect', 'encrypt them under a passphrase').action(action(protect));
  command('passphrase', 'change the passphrase').action(action(changePassphrase));
  command('remove-plain', 'delete the plain key file, after a backup').action(action(removePlain));
  command('unprotect', 'go back to a plain key file').action(action(unprotect));
}
