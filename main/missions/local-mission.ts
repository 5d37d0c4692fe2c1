import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { unixNow } from '../platform/clock.ts';
import { removeFolder } from '../platform/folders.ts';
import { explain, Problem, problemFrom, type Reason } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import { oneLine } from '../platform/text.ts';
import { resolveLocalRepo } from '../git/local-repo.ts';
import type { Workspace } from '../git/workspace.ts';
import type { Box } from '../sandbox/sandbox.ts';
import { blockIdFor, blockNamedIn, scopeOf } from './blocks.ts';
import { exitStatusOf, runConfined, whyEnded } from './confined-command.ts';
import { SHUTTING_DOWN } from './live-runs.ts';
import { sha256 } from './letter.ts';
import { headOf } from './letter-store.ts';
import { isBlank, refuseIf } from './letter-rules.ts';
import { LetterWriter, newMissionId } from './letter-writer.ts';
import type { MissionParts } from './parts.ts';
import { localPrompt } from './prompts.ts';
import { addFacts, insertRecord, type LocalTerms, recordOf, termsOf, titleOf } from './records.ts';
import type { Run } from './run.ts';
import { allowedWorkspace, PACKET_FILE, pinnedRunner } from './runners.ts';
import type { LocalRequest } from './views.ts';

export const LARGEST_PACKET_BYTES = 1024 * 1024;
// For making the checkout and saving the result, beside the time of the agent and the gate.
const GIT_ALLOWANCE_MS = 20 * 60_000;

/** Refuses, or records the mission with its terms frozen and its first letter. */
export function openLocalMission(parts: MissionParts, request: LocalRequest, retryOf?: string) {
  const { store, home } = parts;
  const { packet } = request;
  const runner = pinnedRunner(home, request.runnerId);
  const workspace = allowedWorkspace(runner, request.workspace);
  refuseIf(isBlank(packet), 'bad_packet', 'The packet is empty: it must say what to do.');
  const isTooLarge = Buffer.byteLength(packet) > LARGEST_PACKET_BYTES;
  refuseIf(isTooLarge, 'bad_packet', 'A packet may be at most 1 MiB.');
  const id = newMissionId();
  store.transaction(() => {
    const terms = { runner, workspace, packet, retryOf };
    insertRecord(store, { id, kind: 'local', facts: { title: titleOf(packet) }, terms });
    if (retryOf) addFacts(store, retryOf, { retriedAs: id });
    new LetterWriter(parts, id).open({
      block_id: blockNamedIn(packet) ?? blockIdFor(workspace),
      brain_ref: basename(workspace).replace(/^[~\s]+/, '') || 'repository',
      runner_id: runner.id,
      packet_ref: `sha256:${sha256(packet)}`,
    });
  });
  return id;
}

/** Pins the base and the scope before anything runs. */
async function pinBase(run: Run, { workspace, runner }: LocalTerms) {
  const { store } = run.parts;
  const { topDir, head, branch } = await resolveLocalRepo(workspace);
  if (topDir !== workspace) {
    const sentence = 'The workspace is not a git repository, but a folder inside one.';
    throw new Problem('not_a_repository', sentence, { fix: `Choose ${topDir} instead.` });
  }
  const { block_id: id } = headOf(store, run.id).letter;
  const scope = scopeOf(store, { id, repository: workspace, tip: head, gate: runner.gate_command });
  return { base: head, targetBranch: branch, scope };
}

/** Why the agent failed, if it did. */
async function runAgent(run: Run, box: Box, { runner, packet }: LocalTerms) {
  const { clock, config } = run.parts;
  const timeoutMs = runner.timeout_secs * 1000;
  const startedAt = clock.now();
  if (runner.agent) {
    const prompt = localPrompt(packet, runner.gate_command.join(' '));
    return (await run.agentTurn(runner.agent, box, prompt, startedAt + timeoutMs)).failure;
  }
  // Outside the checkout, and outside the seat's home, which no job may see.
  const packetDir = mkdtempSync(join(realpathSync(tmpdir()), 'boxseat-packet-'));
  run.defer(() => removeFolder(packetDir));
  const packetFile = join(packetDir, 'packet.md');
  writeFileSync(packetFile, packet);
  const argv = (runner.command ?? []).map((word) => word.replaceAll(PACKET_FILE, () => packetFile));
  const into = (kind: 'message' | 'stderr') => {
    const decoder = new StringDecoder();
    return (chunk: Buffer) => run.transcript.add({ kind, text: decoder.write(chunk) });
  };
  run.show('agent');
  const command = { argv, readOnly: [packetFile], timeoutMs, signal: run.signal };
  const ending = await runConfined(box, command, into('message'), into('stderr'));
  run.usage = { wallTimeMs: clock.now() - startedAt };
  return whyEnded('agent', ending, config());
}

/** The checkout may go only once what it holds is under a ref. */
async function saveWork(run: Run, workspace: Workspace, { packet }: LocalTerms): Promise<void> {
  const { pubkey: seller, clock } = run.parts;
  const snapshot = await workspace.snapshot();
  const plan = { task: packet, seller, authoredAt: unixNow(clock), jobHash: sha256(packet) };
  run.record({ commit: await workspace.commit(snapshot, plan), unchanged: snapshot.unchanged });
  if (snapshot.leftOut.length === 0) return run.defer(() => workspace.close());
  const text = `The checkout is kept, since these could not be saved: ${oneLine(snapshot.leftOut.join(', '))}`;
  run.transcript.add({ kind: 'note', text });
}

/** Scrubbing would remove a whole path. A program or a script keeps its name. */
function withoutFolders(argv: string[]): string {
  const isFile = (word: string, index: number) =>
    isAbsolute(word) && (index === 0 || /\.\w+$/.test(word));
  return argv.map((word, index) => (isFile(word, index) ? basename(word) : word)).join(' ');
}

async function runGate(run: Run, box: Box, { runner }: LocalTerms) {
  const { gate_command: argv } = runner;
  const timeoutMs = runner.timeout_secs * 1000;
  run.show('gate');
  run.tell({ phase: 'gate' }, { deadline: run.parts.clock.now() + timeoutMs });
  const startedAt = run.parts.clock.now();
  const ending = await runConfined(box, { argv, timeoutMs, signal: run.signal }, run.gateLog.write);
  const failure = whyEnded('gate', ending, run.parts.config());
  if (failure?.code === 'launch_failed') throw problemFrom(failure);
  const exitStatus = exitStatusOf(ending);
  const gate = run.sealGate({ type: 'test', command: withoutFolders(argv), exitStatus, startedAt });
  run.record({ gate });
  if (failure) throw problemFrom(failure);
  return gate;
}

async function work(run: Run): Promise<void> {
  const { store, clock, delivery } = run.parts;
  const terms = termsOf(store, run.id, 'local');
  const timeoutMs = terms.runner.timeout_secs * 1000;
  run.show('preparing');
  const pinned = await pinBase(run, terms);
  const workspace = await delivery.openWorkspace({
    missionId: run.id,
    sources: {
      scope: 'local',
      base: { kind: 'local', repoDir: terms.workspace, oid: pinned.base },
    },
    deadline: clock.now() + 2 * timeoutMs + GIT_ALLOWANCE_MS,
    signal: run.signal,
  });
  run.defer(() => workspace.box.close());
  run.tell({ phase: 'executing' }, { ...pinned, deadline: clock.now() + timeoutMs });
  let failure: Reason | undefined;
  try {
    failure = await runAgent(run, workspace.box, terms);
  } catch (error) {
    failure = run.causeOf(error);
  }
  await saveWork(run, workspace, terms).catch((error: unknown) => {
    if (!failure || run.storeFailed) throw error;
  });
  if (failure) throw problemFrom(failure);
  run.signal.throwIfAborted();
  const gate = await runGate(run, workspace.box, terms);
  run.tell({ phase: 'merge_wait', gate, scope: pinned.scope });
}

export async function runLocalMission(run: Run): Promise<void> {
  const { store, slots, clock, log } = run.parts;
  try {
    await slots.take(run.id, run.signal);
    await work(run);
  } catch (error) {
    const reason = run.causeOf(error);
    const { phase, facts } = recordOf(store, run.id);
    const waitsForNextStart = reason.code === SHUTTING_DOWN && phase === 'judging';
    if (waitsForNextStart || phase === 'failed') return;
    log.warn(`Mission ${run.id} failed: ${explain(reason)}`);
    // A full disk delays the last letter. If the run is ended meanwhile, the next start writes it.
    const signal = run.signal.aborted ? undefined : run.signal;
    await retry(async () => run.tell({ phase: 'failed', reason, gate: facts.gate }), {
      clock,
      signal,
      shouldRetry: () => signal !== undefined && run.storeFailed,
    });
  } finally {
    slots.release(run.id);
  }
}
