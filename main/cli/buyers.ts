import type { Command } from 'commander';
import type { BuyerRecord } from '../api/views/market.ts';
import { contextOf } from './program.ts';
import { table } from './terminal.ts';

/** Each subcommand ends by showing both lists. */
async function showLists(
  command: Command,
  change?: { buyer: string; standing: BuyerRecord['standing'] },
) {
  const context = contextOf(command);
  const { named, blocked } = await context[change ? 'withHome' : 'withRecords'](async (client) => {
    // A folder with no seat gets no config.toml.
    await client.request('whoami');
    if (change) await client.request('setStanding', change);
    return client.request('buyerLists');
  });
  const rows = [...named.map((key) => ['allowed', key]), ...blocked.map((key) => ['blocked', key])];
  const text = table('No buyer is allowed by name, and none is blocked.', ['', 'buyer'], rows);
  context.print({ allowed: named, blocked }, text);
}

export function addBuyerCommands(program: Command): void {
  const buyers = program.command('buyers').description('choose who may hire the seat');
  const add = (name: string, description: string, standing: BuyerRecord['standing']) =>
    buyers
      .command(name)
      .description(description)
      .argument('<key>', 'an npub, or 64 hex digits')
      .action((buyer: string, _flags: unknown, command: Command) =>
        showLists(command, { buyer, standing }),
      );
  buyers
    .command('list', { isDefault: true })
    .description('who is allowed by name, and who is blocked')
    .action((_flags: unknown, command: Command) => showLists(command));
  add('allow', 'let this buyer hire the seat', 'named');
  add('block', "refuse this buyer's offers", 'blocked');
  add('forget', 'take this buyer off both lists', 'stranger');
}
