import type { Command } from 'commander';
import { Problem } from '../platform/problem.ts';
import type { Client } from '../api/client.ts';
import type { CommandContext } from './context.ts';
import { contextOf } from './program.ts';

type Change = (context: CommandContext, client: Client) => Promise<void>;

/** Each subcommand ends by saying how the seat is protected now. */
function action(change?: Change) {
  return async (_flags: unknown, command: Command) => {
    const context = contextOf(command);
    const status = await context[change ? 'withHome' : 'withRecords'](async (client) => {
      // It says what is wrong with a key that is missing or cannot be read.
      await client.request('whoami');
      await change?.(context, client);
      return client.request('keyStatus');
    });
    const { passphrase, keychain, plainKeyFile } = status;
    const locks = keychain ? 'the keychain and a recovery passphrase' : 'a passphrase';
    const reminder =
      ' The plain key file still opens them: run "boxseat export FILE", then "boxseat key remove-plain".';
    const text = passphrase
      ? `The key and the proofs are protected by ${locks}.${plainKeyFile ? reminder : ''}`
      : 'The key is a plain file that only your account can read.';
    context.print({ passphrase, keychain, plain_key_file: plainKeyFile }, text);
  };
}

const protect: Change = async (context, client) => {
  if ((await client.request('keyStatus')).passphrase) {
    throw new Problem('already_protected', 'This seat already has a passphrase.', {
      fix: 'Change it with "boxseat key passphrase".',
    });
  }
  await client.request('protectKey', await context.passphrases.chosen());
};

const changePassphrase: Change = async (context, client) => {
  if (!(await client.request('keyStatus')).passphrase) {
    throw new Problem('not_protected', 'This seat has no passphrase.', {
      fix: 'Give it one with "boxseat key protect".',
    });
  }
  await context.unlockIfProtected(client);
  await client.request('changePassphrase', await context.passphrases.chosen());
};

const removePlain: Change = (_context, client) => client.request('removePlainKey');

const unprotect: Change = async (context, client) => {
  await context.unlockIfProtected(client);
  await client.request('unprotectKey');
};

export function addKeyCommands(program: Command): void {
  const key = program.command('key').description("protect the seat's key and proofs");
  const command = (name: string, description: string) => key.command(name).description(description);
  command('status', 'say how they are protected').action(action());
  command('protect', 'encrypt them under a passphrase').action(action(protect));
  command('passphrase', 'change the passphrase').action(action(changePassphrase));
  command('remove-plain', 'delete the plain key file, after a backup').action(action(removePlain));
  command('unprotect', 'go back to a plain key file').action(action(unprotect));
}
