import { type Command, Option } from 'commander';
import { systemClock } from '../platform/clock.ts';
import { Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { CommandContext } from './context.ts';
import { contextOf } from './program.ts';

interface Flags {
  replace?: boolean;
  abort?: boolean;
}

const ARCHIVE_QUESTION = 'Choose a passphrase for the archive: ';

export function addArchiveCommands(program: Command): void {
  const replace = () => new Option('--replace', 'write over the file if it exists');
  program
    .command('export')
    .description('back the seat up to one encrypted archive; it may be running')
    .argument('<file>', 'the archive to write')
    .addOption(replace())
    .action((file: string, flags: Flags, command: Command) =>
      exportTo(contextOf(command), file, flags),
    );
  program
    .command('import')
    .description('bring a seat into a home that holds none')
    .argument('<source>', 'an archive, or a maxplayer home such as ~/.maxplayer')
    .action((source: string, _flags: Flags, command: Command) =>
      importFrom(contextOf(command), source),
    );
  program
    .command('move')
    .description('finish the jobs, write an archive for another computer and retire this copy')
    .argument('[file]', 'the archive to write')
    .addOption(replace())
    .addOption(new Option('--abort', 'undo a move that did not finish').conflicts('replace'))
    .action((file: string | undefined, flags: Flags, command: Command) => {
      if (Boolean(flags.abort) === (file !== undefined)) {
        throw new Problem('usage', 'Name the archive to write, or give --abort alone.');
      }
      return file === undefined ? abort(contextOf(command)) : move(contextOf(command), file, flags);
    });
}

async function exportTo(context: CommandContext, named: string, { replace }: Flags) {
  const { home } = context;
  const { backUp } = await import('../node/move/backup.ts');
  const keys = await context.keys();
  (await import('../home/archive/destination.ts')).approveDestination(home, named, replace);
  const passphrase = await context.newPassphrase(ARCHIVE_QUESTION);
  const { file, bytes, files, at } = await context.withStore((store) =>
    backUp({ home, store, clock: systemClock }, keys, { file: named, passphrase, replace }),
  );
  const text = `Wrote and verified ${file}: ${count(files, 'file')}, ${count(bytes, 'byte')}.`;
  context.print({ file, bytes, files, at }, text);
}

async function importFrom(context: CommandContext, source: string): Promise<void> {
  const { importSeat } = await import('../node/move/import.ts');
  const { totalSats, mints, ...report } = await importSeat(context.home, source, {
    passphrase: () => context.passphrase("The archive's passphrase: "),
    onProgress: (line) => context.note(line),
  });
  const value = {
    ...report,
    total_sats: totalSats,
    mints: mints.map(({ mint, foundSats, error }) => ({ mint, found_sats: foundSats, error })),
  };
  const summary = `Imported ${report.npub} into ${context.home.dir} with ${count(totalSats, 'sat')}.`;
  context.print(value, [summary, ...report.notes].join('\n'));
}

async function move(context: CommandContext, named: string, { replace }: Flags): Promise<void> {
  const { moveSeat } = await import('../node/move/move.ts');
  const { workLeft } = await import('../node/move/move-steps.ts');
  const keys = await context.keys();
  await context.withNode(async (node) => {
    const passphrase = await context.newPassphrase(ARCHIVE_QUESTION);
    const stopped = new AbortController();
    const fix = 'Run the same command to go on, or "boxseat move --abort".';
    const interruption = new Problem('cancelled', 'The move was interrupted.', { fix });
    void context.interrupted().then(() => stopped.abort(interruption));
    if (workLeft(node) > 0) {
      node.seat.setHold('draining', true);
      await node.start();
    }
    const onProgress = (line: string) => context.note(line);
    const options = { file: named, passphrase, replace, onProgress, signal: stopped.signal };
    const { file } = await moveSeat(node, keys, options);
    const next = 'On the new computer, run "boxseat import" on it.';
    context.print({ file, retired: true }, `This copy is retired. The seat is in ${file}. ${next}`);
  });
}

async function abort(context: CommandContext): Promise<void> {
  const { abortMove, moveState } = await import('../node/move/move.ts');
  await context.withNode(async (node) => {
    const aborted = moveState(node.store) !== undefined;
    abortMove(node);
    const text = aborted
      ? 'The move is aborted, and the seat stays here.'
      : 'No move is under way.';
    context.print({ aborted }, text);
  });
}
