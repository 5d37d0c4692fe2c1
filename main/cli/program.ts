import { Command, CommanderError, InvalidArgumentError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { explain, reasonOf } from '../platform/problem.ts';
import { chooseHome } from '../home/home.ts';
import type { LocalNode } from '../api/local-seat.ts';
import { CommandContext, type GlobalFlags } from './context.ts';

const EXIT = { usage: 1, failure: 2 };

class Program extends Command {
  readonly localNode: () => Promise<LocalNode>;

  constructor(localNode: () => Promise<LocalNode>) {
    super('boxseat');
    this.localNode = localNode;
  }
}

/** Only the entry knows the node, so it supplies the way to load one. */
export function createProgram(localNode: () => Promise<LocalNode>): Command {
  return new Program(localNode)
    .description(manifest.description)
    .version(manifest.version)
    .option('--home <folder>', "the seat's folder (default: $BOXSEAT_HOME, else ~/.boxseat)")
    .option('--json', 'print one JSON value')
    .option(
      '--passphrase-fd <number>',
      'read the passphrase from this file descriptor',
      wholeNumber,
    )
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the commands and their flags.')
    .exitOverride();
}

export function contextOf(command: Command): CommandContext {
  const flags = command.optsWithGlobals<GlobalFlags & { home?: string }>();
  let root = command;
  while (root.parent) root = root.parent;
  return new CommandContext(chooseHome(flags.home).dir, flags, (root as Program).localNode);
}

/** Parses a flag's value. */
export function wholeNumber(typed: string): number {
  if (/^\d{1,15}$/.test(typed.trim())) return Number(typed);
  throw new InvalidArgumentError('It must be a whole number, such as 100.');
}

/** Runs the command and sets the exit code. A Problem with the code `usage` exits with 1. */
export async function runProgram(program: Command): Promise<void> {
  // A closed pipe or a full disk must not end a seat, nor a command that another works through.
  process.stderr.on('error', () => {});
  process.stdout.on('error', () => (process.exitCode = EXIT.failure));
  try {
    await program.parseAsync();
  } catch (error) {
    const fromParser = error instanceof CommanderError;
    if (fromParser && error.exitCode === 0) return;
    const reason = fromParser ? { code: 'usage', sentence: error.message } : reasonOf(error);
    if (!fromParser) process.stderr.write(`error: ${explain(reason)}\n`);
    if (process.argv.includes('--json'))
      process.stdout.write(`${JSON.stringify({ error: reason })}\n`);
    process.exitCode = reason.code === 'usage' ? EXIT.usage : EXIT.failure;
  }
}
