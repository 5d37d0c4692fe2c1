import { Argument, type Command, Option } from 'commander';
import type { CommandContext } from './context.ts';
import { contextOf, wholeNumber } from './program.ts';

type Actions = typeof import('./wallet-actions.ts');

/** The actions load only when one of them runs. */
function action<Args extends unknown[]>(
  choose: (actions: Actions) => (context: CommandContext, ...args: Args) => Promise<void>,
) {
  return async function (this: Command, ...args: Args) {
    await choose(await import('./wallet-actions.ts'))(contextOf(this), ...args);
  };
}

export function addWalletCommands(program: Command): void {
  const wallet = program.command('wallet').description('see your earnings and take them out');
  const command = (usage: string, description: string) =>
    wallet.command(usage).description(description);
  const withId = (name: string, description: string, list: string) =>
    command(name, description).argument('<id>', `from "wallet ${list}"`, wholeNumber);
  const fromMint = () => new Option('--mint <url>', 'use this mint (default: the one with most)');
  const limit = () =>
    new Option('--limit <rows>', 'how many of the newest').argParser(wholeNumber).default(100);

  command('balance', 'what can be spent, by mint').action(action((all) => all.balance));
  command('ledger', 'what each job paid and cost')
    .addOption(limit())
    .addOption(new Option('--csv', 'print all of it for a spreadsheet').conflicts('limit'))
    .action(action((all) => all.ledger));
  command('history', 'every movement of money, and what is pending')
    .addOption(limit())
    .action(action((all) => all.history));
  command('melt', 'withdraw over Lightning, after a quote')
    .argument('<to>', 'an invoice, a Lightning address or an LNURL')
    .option('--sats <amount>', 'how much an address gets (default: everything)', wholeNumber)
    .addOption(fromMint())
    .option('--yes', 'accept the quote without asking')
    .option('--max-fee-sats <amount>', 'refuse a quote with higher fees', wholeNumber)
    .action(action((all) => all.melt));
  command('send', 'make a Cashu token')
    .argument('<sats>', 'its amount', wholeNumber)
    .addOption(fromMint())
    .option('--spend-owed-fee', 'send it even if too little is left for the platform fee')
    .action(action((all) => all.send));
  command('backup-fee', 'say whether the platform fee that a restored backup owed was paid since')
    .addArgument(new Argument('<answer>').choices(['paid', 'unpaid']))
    .action(action((all) => all.backupFee));
  withId('token', 'show an unclaimed token again', 'history').action(action((all) => all.token));
  withId('take-back', 'cancel an unclaimed token', 'history').action(action((all) => all.takeBack));
  command('receive', 'take in a Cashu token')
    .argument('[token]', 'read from stdin if left out, which keeps it out of the process list')
    .option('--trust-mint', 'accept it from a mint that is not in config.toml')
    .action(action((all) => all.receive));
  command('held', 'payments that matched no job')
    .addOption(limit())
    .action(action((all) => all.held));
  withId('redeem', 'redeem a held payment', 'held').action(action((all) => all.redeem));
  withId('dismiss', 'stop showing a held payment', 'held').action(action((all) => all.dismiss));
  command('restore', 'recover the balance from the key')
    .option('--mint <url>', 'only at this mint')
    .action(action((all) => all.restore));
}
