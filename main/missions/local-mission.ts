import { basename } from 'node:path';
import { blockIdFor, blockNamedIn } from './blocks.ts';
import { sha256 } from './letter.ts';
import { isBlank, refuseIf } from './letter-rules.ts';
import { headOf } from './letter-store.ts';
import { LetterWriter, newMissionId } from './letter-writer.ts';
import type { MissionParts } from './parts.ts';
import { localPlan } from './pipeline/local-plan.ts';
import { runMission } from './pipeline/pipeline.ts';
import { addFacts, insertRecord, type LocalTerms, recordOf, termsOf, titleOf } from './records.ts';
import type { Run } from './run.ts';
import { allowedWorkspace, pinnedRunner } from './runners.ts';
import type { LocalRequest } from '../api/views/missions.ts';

export const LARGEST_PACKET_BYTES = 1024 * 1024;

/** How a new mission stands to an earlier one. */
export type Lineage = Pick<LocalTerms, 'retryOf' | 'gateOnly'> & { continues?: string };

/** Refuses, or records the mission with its terms frozen and its first letter. */
export function openLocalMission(
  parts: MissionParts,
  { runnerId, packet, agent, baseBranch, includeUncommitted, ...request }: LocalRequest,
  { retryOf, gateOnly, continues }: Lineage = {},
): string {
  const { store, home } = parts;
  const pinned = pinnedRunner(home, runnerId);
  const runner = agent ? { ...pinned, agent, command: undefined } : pinned;
  const workspace = allowedWorkspace(runner, request.workspace);
  refuseIf(isBlank(packet), 'bad_packet', 'The packet is empty: it must say what to do.');
  const isTooLarge = Buffer.byteLength(packet) > LARGEST_PACKET_BYTES;
  refuseIf(isTooLarge, 'bad_packet', 'A packet may be at most 1 MiB.');
  const id = newMissionId();
  const choices = { agent, baseBranch, includeUncommitted, gateOnly };
  const terms = { runner, workspace, packet, retryOf, ...choices };
  store.transaction(() => {
    insertRecord(store, { id, kind: 'local', facts: { title: titleOf(packet), continues }, terms });
    if (retryOf) addFacts(store, retryOf, { retriedAs: id });
    if (continues) addFacts(store, continues, { continuedAs: id });
    const earlierBlock = continues && headOf(store, continues).letter.block_id;
    new LetterWriter(parts, id).open({
      block_id: earlierBlock ?? blockNamedIn(packet) ?? blockIdFor(workspace),
      brain_ref: basename(workspace).replace(/^[~\s]+/, '') || 'repository',
      runner_id: runner.id,
      packet_ref: `sha256:${sha256(packet)}`,
    });
  });
  return id;
}

export async function runLocalMission(run: Run): Promise<void> {
  const { store, slots } = run.parts;
  const plan = localPlan(run, termsOf(store, run.id, 'local'));
  // One that a crash left running is only put in order, which needs no slot.
  const isQueued = recordOf(store, run.id).phase === 'judging';
  try {
    await runMission(run, plan, isQueued ? slots.take(run.id, run.signal) : undefined);
  } finally {
    slots.release(run.id);
  }
}
