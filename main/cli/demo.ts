import { type Command, Option } from 'commander';
import { type DemoOptions, type DemoResult, type DemoWire, WIRES } from '../api/demo.ts';
import { contextOf } from './program.ts';

/** Only the entries may import the practice market, so the trade is passed in. */
type LoadDemo = () => Promise<{ runDemo: (options: DemoOptions) => Promise<DemoResult> }>;

export function addDemoCommand(program: Command, load: LoadDemo): void {
  program
    .command('demo')
    .description('watch one trade on a throwaway market on this computer, with play money')
    .addOption(new Option('--wire <name>', 'the protocol to trade on').choices(WIRES).default('v1'))
    .action(async ({ wire }: { wire: DemoWire }, command: Command) => {
      const context = contextOf(command);
      const interrupted = context.interrupted();
      const { runDemo } = await load();
      const narrate = (sentence: string) => context.note(sentence);
      const { paidSats, commit } = await runDemo({ wire, narrate, interrupted });
      context.print(
        { paid_sats: paidSats, commit, wire },
        `Earned ${paidSats} play sats for commit ${commit} on wire ${wire}.`,
      );
    });
}
