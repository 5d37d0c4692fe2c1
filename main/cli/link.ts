import { type Command, Option } from 'commander';
import type { LinkFlags, Terminal } from '../market/account/link-dialogue.ts';
import { Problem } from '../platform/problem.ts';
import { HOSTED_MARKET, type HostedMarket, isHostedRelay } from '../home/config/hosted-market.ts';
import type { SellerNode } from '../node/node.ts';
import { contextOf } from './program.ts';

async function askAtTerminal(question: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  lines.once('close', () => closed.abort());
  try {
    return await lines.question(question, { signal: closed.signal });
  } catch (cause) {
    throw new Problem('cancelled', 'The link was not finished.', { cause });
  } finally {
    lines.close();
  }
}

async function link(flags: LinkFlags, command: Command, hosted: HostedMarket): Promise<void> {
  const context = contextOf(command);
  const { runLink } = await import('../market/account/link-dialogue.ts');
  const terminal: Terminal = {
    note: (text) => context.note(text),
    print: (value, text) => context.print(value, text),
    ask: process.stdin.isTTY ? askAtTerminal : undefined,
  };
  const linkSeat = (node: SellerNode) => {
    const relay = node.config().relay_url;
    if (!isHostedRelay(relay, hosted)) {
      const sentence = `Only the hosted market links keys, and this seat uses ${relay}.`;
      const fix = `To sell there, set relay_url to ${hosted.relayUrl}.`;
      throw new Problem('not_hosted', sentence, { fix });
    }
    return runLink(node.account, flags, terminal);
  };
  await context.withNode(linkSeat, { hosted });
}

export function addLinkCommand(program: Command, hosted = HOSTED_MARKET): void {
  const option = (flag: string, description: string) => new Option(flag, description);
  program
    .command('link')
    .description("link the seat's key to an email, as the hosted market requires")
    .option('--email <address>', 'send a code to this address')
    .option('--label <text>', 'a name for this key among your others (default: Boxseat)')
    .addOption(
      option('--code <digits>', 'enter the code, which accepts the Terms').conflicts([
        'email',
        'label',
      ]),
    )
    .addOption(
      option('--entered-by <who>', 'who enters it (default: human at a terminal)').choices([
        'human',
        'agent',
      ]),
    )
    .addOption(option('--product-news <state>', "the market's emails").choices(['on', 'off']))
    .addOption(
      option('--status', 'show the link and change nothing').conflicts([
        'email',
        'code',
        'productNews',
      ]),
    )
    .action((flags: LinkFlags, command: Command) => link(flags, command, hosted));
}
