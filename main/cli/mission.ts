import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { messageOf, Problem, problemFrom } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { Client } from '../api/client.ts';
import type { GradeRequest, MissionDetail } from '../api/views/missions.ts';
import type { CommandContext } from './context.ts';
import * as words from './mission-text.ts';
import { contextOf, wholeNumber } from './program.ts';
import { confirm } from './terminal.ts';

const LARGEST_PACKET_BYTES = 1024 * 1024;

function printMission(context: CommandContext, mission: MissionDetail): void {
  context.print(words.missionAsJson(mission), words.missionAsText(mission));
}

async function readPacket(file: string): Promise<string> {
  try {
    if ((await stat(file)).size > LARGEST_PACKET_BYTES) throw new Error('it is larger than 1 MiB');
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  } catch (error) {
    throw new Problem('bad_packet', `Cannot read the packet ${file}: ${messageOf(error)}.`);
  }
}

/** Waits for the mission that `begin` starts. Ctrl-C stops it, also in a running seat. */
async function runToEnd(context: CommandContext, client: Client, begin: () => Promise<string>) {
  const interrupted = context.interrupted();
  const id = await begin();
  context.note(`Running mission ${id}.`);
  const ended = client.request('missionEnded', id);
  if (!(await Promise.race([ended, interrupted]))) await client.request('stopMission', id);
  const mission = await client.request('mission', id);
  printMission(context, mission);
  if (mission.phase !== 'merge_wait') context.fail();
}

async function warnOfUncommitted(
  context: CommandContext,
  client: Client,
  workspace: string,
  branch?: string,
) {
  // A folder that is no repository fails the mission, which says why.
  const found = await client.request('inspectRepository', workspace).catch(() => undefined);
  if (!found?.uncommitted.total || (branch ?? found.branch) !== found.branch) return;
  const changes = count(found.uncommitted.total, 'uncommitted change');
  context.note(
    `The agent will not see ${changes}. --include-uncommitted brings such changes along.`,
  );
}

interface RunFlags {
  runner: string;
  workspace: string;
  packet: string;
  branch?: string;
  includeUncommitted?: boolean;
  agent?: string;
}

async function run(flags: RunFlags, command: Command) {
  const context = contextOf(command);
  const packet = await readPacket(flags.packet);
  const where = { runnerId: flags.runner, workspace: resolve(flags.workspace) };
  await context.withHome(async (connection) => {
    // Asked first, so that a refused request leaves no new key behind.
    await connection.request('checkRunner', where);
    await context.ensureSeat(connection);
    const client = await context.openSeat(connection);
    const { branch: baseBranch, includeUncommitted, agent } = flags;
    const request = {
      ...where,
      packet,
      baseBranch,
      includeUncommitted,
      agents: agent ? [agent] : [],
    };
    if (!includeUncommitted) await warnOfUncommitted(context, client, where.workspace, baseBranch);
    await runToEnd(context, client, () => client.request('compose', request));
  });
}

function retry(id: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  return context.withSeat((client) =>
    runToEnd(context, client, () => client.request('retryMission', id)),
  );
}

async function followUp(id: string, flags: { packet: string }, command: Command) {
  const context = contextOf(command);
  const packet = await readPacket(flags.packet);
  await context.withSeat((client) =>
    runToEnd(context, client, () => client.request('followUp', { id, packet })),
  );
}

function gate(id: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  return context.withSeat((client) =>
    runToEnd(context, client, () => client.request('runGateAgain', id)),
  );
}

function stop(id: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  return context.withSeat(async (client) => {
    await client.request('stopMission', id);
    printMission(context, await client.request('mission', id));
  });
}

/** Landing is a human act, so no flag and no pipe can answer its question. */
function land(id: string, { message }: { message?: string }, command: Command) {
  const context = contextOf(command);
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new Problem('usage', 'A mission is landed by a person who has seen its evidence.', {
      fix: 'Run this at a terminal, or land it in the window.',
    });
  }
  return context.withSeat(async (client) => {
    const preview = await client.request('previewLanding', id);
    if (preview.refusal) throw problemFrom(words.refusalOf(preview.refusal, preview));
    const mission = await client.request('mission', id);
    context.note(
      words.landingAsText(
        mission,
        { ...preview, message: preview.message && (message ?? preview.message) },
        await client.request('grade', { id }),
      ),
    );
    if (!(await confirm('Land it?'))) throw new Problem('cancelled', 'Nothing was landed.');
    const { branch, storeVersion } = await client.request('land', {
      id,
      headLetterId: preview.headLetterId,
      message,
    });
    const text = branch ? `Landed on the branch ${branch}.` : 'Landed.';
    context.print({ mission_id: id, branch, store_version: storeVersion }, text);
  });
}

async function list(query: { limit: number; offset: number }, command: Command) {
  const context = contextOf(command);
  const page = await context.withRecords((client) => client.request('missions', query));
  context.print(words.pageAsJson(page), words.pageAsText(page));
}

async function show(id: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  printMission(context, await context.withRecords((client) => client.request('mission', id)));
}

async function grade(id: string, wanted: GradeRequest, command: Command) {
  const context = contextOf(command);
  const runsGate = wanted.redProof || wanted.foil;
  const graded = await context[runsGate ? 'withSeat' : 'withRecords']((client) =>
    client.request('grade', { id, ...wanted }),
  );
  context.print(words.gradeAsJson(graded), graded.markdown.trimEnd());
}

async function exportLetters(file: string, ids: string[], _flags: unknown, command: Command) {
  const context = contextOf(command);
  const wanted = { file: resolve(file), ids: ids.length > 0 ? ids : undefined };
  const letters = await context.withRecords((client) => client.request('exportLetters', wanted));
  context.print({ letters }, `Wrote ${count(letters, 'letter')} to ${file}.`);
}

async function importLetters(file: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  const report = await context.withHome(async (connection) => {
    await context.ensureSeat(connection);
    return (await context.openSeat(connection)).request('importLetters', resolve(file));
  });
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
    .option('--branch <name>', 'the base branch (default: what is checked out)')
    .option('--include-uncommitted', 'start from the files as they are')
    .option('--agent <id>', "an agent in place of the runner's own")
    .action(run);
  mission
    .command('follow-up <id>')
    .description("go on from a mission's result, in the same conversation")
    .requiredOption('--packet <file>', 'what should change, as Markdown')
    .action(followUp);
  mission
    .command('gate <id>')
    .description('run the gate again on a result, rebased if its branch has moved')
    .action(gate);
  mission
    .command('list')
    .description('list missions: what is running or needs you, then the newest')
    .option('--limit <number>', 'how many, at most 500', wholeNumber, 100)
    .option('--offset <number>', 'how many to skip', wholeNumber, 0)
    .action(list);
  mission.command('show <id>').description("show a mission's letters").action(show);
  mission.command('stop <id>').description('end a mission that is queued or running').action(stop);
  mission
    .command('retry <id>')
    .description("run a local mission's packet again, to the end of its gate")
    .action(retry);
  mission
    .command('land <id>')
    .description('show the evidence of a green gate, and ask whether to land it')
    .option('--message <text>', "the commit's message")
    .action(land);
  mission
    .command('grade <id>')
    .description('print the execution grade as Markdown')
    .option('--red-proof', 'run the gate with only the test changes applied')
    .option('--foil <revision>', 'apply the test changes to this commit, branch or tag instead')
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
