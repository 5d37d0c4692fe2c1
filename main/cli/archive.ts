import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { Problem, problemFrom, reasonOf } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { Client } from '../api/client.ts';
import type { CommandContext } from './context.ts';
import { contextOf } from './program.ts';
import { showProgress } from './terminal.ts';

interface Flags {
  replace?: boolean;
  abort?: boolean;
}

const MOVE_POLL_MS = 200;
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

/** The seat's passphrase and the file are checked before the archive's passphrase is asked for. */
function exportTo(context: CommandContext, named: string, { replace }: Flags): Promise<void> {
  return context.withRecords(async (client) => {
    const target = { file: resolve(named), replace };
    await client.request('whoami');
    await context.unlockIfProtected(client);
    await client.request('checkArchiveFile', target);
    const passphrase = await context.passphrases.chosen(ARCHIVE_QUESTION);
    const { file, bytes, files, at } = await client.request('backUp', { ...target, passphrase });
    const text = `Wrote and verified ${file}: ${count(files, 'file')}, ${count(bytes, 'byte')}.`;
    context.print({ file, bytes, files, at }, text);
  });
}

async function importFrom(context: CommandContext, named: string): Promise<void> {
  const { totalSats, mints, ...report } = await context.withHome((client) => {
    const bring = (passphrase?: string) =>
      showProgress(
        context,
        client,
        'import',
        client.request('importSeat', { source: resolve(named), passphrase }),
      );
    return bring().catch(async (error: unknown) => {
      if (reasonOf(error).code !== 'locked') throw error;
      return bring(await context.passphrases.existing("The archive's passphrase: "));
    });
  });
  const value = {
    ...report,
    total_sats: totalSats,
    mints: mints.map(({ mint, foundSats, error }) => ({ mint, found_sats: foundSats, error })),
  };
  const summary = `Imported ${report.npub} into ${context.homeDir} with ${count(totalSats, 'sat')}.`;
  context.print(value, [summary, ...report.notes].join('\n'));
}

/** Gives the archive's path. */
async function followMove(context: CommandContext, client: Client): Promise<string> {
  let interrupted = false;
  void context.interrupted().then(() => (interrupted = true));
  for (let told; !interrupted; await sleep(MOVE_POLL_MS)) {
    const { phase, file, progress, failure } = (await client.request('overview')).seat?.move ?? {};
    if (failure) throw problemFrom(failure);
    if (!progress && phase === 'retired' && file) return file;
    if (!progress) break;
    if (progress !== told) context.note((told = progress));
  }
  if (interrupted && !client.inProcess) {
    throw new Problem('cancelled', 'The running seat goes on with the move.', {
      fix: 'To undo it, run "boxseat move --abort".',
    });
  }
  throw new Problem('cancelled', 'The move was interrupted.', {
    fix: 'Run the same command to go on, or "boxseat move --abort".',
  });
}

function move(context: CommandContext, named: string, { replace }: Flags): Promise<void> {
  return context.withHome(async (connection) => {
    await context.unlockIfProtected(connection);
    const client = await context.openSeat(connection);
    const passphrase = await context.passphrases.chosen(ARCHIVE_QUESTION);
    await client.request('moveSeat', { file: resolve(named), passphrase, replace });
    const file = await followMove(context, client);
    const next = 'On the new computer, run "boxseat import" on it.';
    context.print({ file, retired: true }, `This copy is retired. The seat is in ${file}. ${next}`);
  });
}

async function abort(context: CommandContext): Promise<void> {
  const aborted = await context.withSeat((client) => client.request('abortMove'));
  const text = aborted ? 'The move is aborted, and the seat stays here.' : 'No move is under way.';
  context.print({ aborted }, text);
}
