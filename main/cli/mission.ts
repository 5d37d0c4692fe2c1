import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { messageOf, Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { MissionDetail } from '../missions/views.ts';
import type { Store } from '../home/store/store.ts';
import type { CommandContext } from './context.ts';
import { contextOf, wholeNumber } from './program.ts';

const terminalForms = () => import('../missions/terminal-forms.ts');

async function printMission(context: CommandContext, mission: MissionDetail): Promise<void> {
  const { missionAsJson, missionAsText } = await terminalForms();
  context.print(missionAsJson(mission), missionAsText(mission));
}

async function readPacket(file: string): Promise<string> {
  const { LARGEST_PACKET_BYTES } = await import('../missions/local-mission.ts');
  try {
    if ((await stat(file)).size > LARGEST_PACKET_BYTES) throw new Error('it is larger than 1 MiB');
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  } catch (error) {
    throw new Problem('bad_packet', `Cannot read the packet ${file}: ${messageOf(error)}.`);
  }
}

/** What reads a mission's commit, without taking the home from a running seat. */
async function readingParts({ home }: CommandContext, store: Store) {
  const { savedRepo } = await import('../git/delivery.ts');
  return { store, home, delivery: { repo: (id: string) => savedRepo(home, id) } };
}

async function run(flags: { runner: string; workspace: string; packet: string }, command: Command) {
  const context = contextOf(command);
  const packet = await readPacket(flags.packet);
  const workspace = resolve(flags.workspace);
  // Asked first, so that a refused request leaves no new key behind.
  const { allowedWorkspace, pinnedRunner } = await import('../missions/runners.ts');
  allowedWorkspace(pinnedRunner(context.home, flags.runner), workspace);
  await context.ensureSeat();
  await context.withNode(async (node) => {
    const { missions } = node;
    await node.sandbox.reap();
    await node.proveContainment();
    missions.start({ runQueued: false });
    const interrupted = context.interrupted();
    const id = missions.compose({
      runnerId: flags.runner,
      workspace,
      packet,
    });
    context.note(`Running mission ${id}.`);
    await Promise.race([missions.finished(id), interrupted]);
    await missions.stopMission(id);
    const mission = missions.detail(id);
    await printMission(context, mission);
    if (mission.phase !== 'merge_wait') context.fail();
  });
}

async function list(query: { limit: number; offset: number }, command: Command) {
  const context = contextOf(command);
  const { listMissions } = await import('../missions/cards.ts');
  const { pageAsJson, pageAsText } = await terminalForms();
  const page = await context.withReadOnlyStore((store) =>
    listMissions({ store, home: context.home }, query),
  );
  context.print(pageAsJson(page), pageAsText(page));
}

async function show(id: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  const { missionDetail } = await import('../missions/cards.ts');
  await printMission(
    context,
    await context.withReadOnlyStore((store) => missionDetail({ store, home: context.home }, id)),
  );
}

async function grade(id: string, request: { redProof?: boolean; foil?: string }, command: Command) {
  const context = contextOf(command);
  const { gradeOf } = await import('../missions/grade.ts');
  const { gradeAsJson } = await terminalForms();
  const graded =
    request.redProof || request.foil
      ? await context.withNode(({ missions }) => missions.grade(id, request))
      : await context.withReadOnlyStore(async (store) =>
          gradeOf(await readingParts(context, store), id),
        );
  context.print(gradeAsJson(graded), graded.markdown.trimEnd());
}

async function exportLetters(file: string, ids: string[], _flags: unknown, command: Command) {
  const context = contextOf(command);
  const files = await import('../missions/letter-files.ts');
  const chosen = ids.length > 0 ? ids : undefined;
  const letters = await context.withReadOnlyStore((store) =>
    files.exportLetters(store, file, chosen),
  );
  context.print({ letters }, `Wrote ${count(letters, 'letter')} to ${file}.`);
}

async function importLetters(file: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  await context.ensureSeat();
  const report = await context.withNode(({ missions }) => missions.importLetters(file));
  const read = `${count(report.letters, 'letter')} of ${count(report.missions, 'mission')}`;
  context.print(report, `Imported ${read}; ${report.duplicates} already here.`);
}

export function addMissionCommands(program: Command): void {
  const mission = program.command('mission').description('run your own missions, and read any');
  mission
    .command('run')
    .description('run a packet on a repository, to the end of its gate')
    .requiredOption('--runner <id>', "a runner in the home's runners.toml")
    .requiredOption('--workspace <folder>', 'the git repository')
    .requiredOption('--packet <file>', 'the task, as Markdown')
    .action(run);
  mission
    .command('list')
    .description('list missions: failures first, then the newest')
    .option('--limit <number>', 'how many, at most 500', wholeNumber, 100)
    .option('--offset <number>', 'how many to skip', wholeNumber, 0)
    .action(list);
  mission.command('show <id>').description("show a mission's letters").action(show);
  mission
    .command('grade <id>')
    .description('print the execution grade as Markdown')
    .option('--red-proof', 'run the gate with only the test changes applied')
    .option('--foil <revision>', 'run the gate on this commit, branch or tag instead')
    .action(grade);
  mission
    .command('export <file> [ids...]')
    .description('write letters as JSON Lines (default: of every mission)')
    .action(exportLetters);
  mission
    .command('import <file>')
    .description('read letters from JSON Lines')
    .action(importLetters);
}
