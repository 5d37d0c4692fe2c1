import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { Problem } from '../platform/problem.ts';
import type { Client } from '../api/client.ts';
import { type Account, type LinkFlags, runLink, type Terminal } from './link-dialogue.ts';
import { contextOf } from './program.ts';

async function askAtTerminal(question: string): Promise<string> {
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

function accountOf(client: Client): Account {
  return {
    status: () => client.request('refreshAccount'),
    terms: () => client.request('accountTerms'),
    request: (link) => client.request('requestLinkCode', link),
    confirm: (code, enteredBy) => client.request('enterLinkCode', { code, enteredBy }),
    awaitMembership: () => client.request('awaitMembership'),
    setMarketing: (enabled) => client.request('setProductNews', enabled),
  };
}

async function link(flags: LinkFlags, command: Command): Promise<void> {
  const context = contextOf(command);
  const terminal: Terminal = {
    note: (text) => context.note(text),
    print: (value, text) => context.print(value, text),
    ask: process.stdin.isTTY ? askAtTerminal : undefined,
  };
  await context.withSeat((client) => runLink(accountOf(client), flags, terminal));
}

export function addLinkCommand(program: Command): void {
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
    .action(link);
}
