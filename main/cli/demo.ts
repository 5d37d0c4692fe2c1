import { type Command, Option } from 'commander';
import {
  type DemoOptions,
  type DemoResult,
  type DemoWire,
  MOST_TURNS,
  WIRES,
} from '../api/demo.ts';
import { Problem } from '../platform/problem.ts';
import { contextOf, wholeNumber } from './program.ts';

/** Only the entries may import the practice market, so the trade is passed in. */
type LoadDemo = () => Promise<{ runDemo: (options: DemoOptions) => Promise<DemoResult> }>;

function wireFor(turns: number, chosen: DemoWire | undefined): DemoWire {
  if (turns < 1 || turns > MOST_TURNS)
    throw new Problem('usage', `--turns takes a number from 1 to ${MOST_TURNS}.`);
  if (turns === 1) return chosen ?? 'v1';
  if (chosen !== 'v1') return chosen ?? 'v2-public';
  throw new Problem('usage', 'Wire v1 has no sessions.', { fix: 'Add --wire v2-public.' });
}

export function addDemoCommand(program: Command, load: LoadDemo): void {
  const wireHelp = 'the protocol to trade on (default: v1, or v2-public for a session)';
  program
    .command('demo')
    .description('watch one trade on a throwaway market on this computer, with play money')
    .addOption(new Option('--wire <name>', wireHelp).choices(WIRES))
    .option('--turns <count>', `a session of up to ${MOST_TURNS} paid turns`, wholeNumber, 1)
    .action(async (flags: { wire?: DemoWire; turns: number }, command: Command) => {
      const { turns } = flags;
      const wire = wireFor(turns, flags.wire);
      const context = contextOf(command);
      const interrupted = context.interrupted();
      const { runDemo } = await load();
      const narrate = (sentence: string) => context.note(sentence);
      const { paidSats, commit } = await runDemo({ wire, turns, narrate, interrupted });
      const work = turns > 1 ? `${turns} turns, up to commit` : 'commit';
      context.print(
        { paid_sats: paidSats, commit, wire, ...(turns > 1 && { turns }) },
        `Earned ${paidSats} play sats for ${work} ${commit} on wire ${wire}.`,
      );
    });
}
