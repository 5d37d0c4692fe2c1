// The ways in which the operator starts a mission: anew, several at once, again, or from a result.
import type { Attempts, FollowUp, LineComment, LocalRequest } from '../api/views/missions.ts';
import { isBlank, OPEN_PHASES, refuseIf } from './letter-rules.ts';
import { openLocalMission } from './local-mission.ts';
import type { MissionParts } from './parts.ts';
import { addFacts, dismiss, recordOf, termsOf } from './records.ts';
import { requireCommit } from './result.ts';
import { presentRunner } from './runners.ts';

const MOST_ATTEMPTS = 8;

/** All of them are recorded, or none. */
export function openAttempts(
  parts: MissionParts,
  { agents = [], attempts = 1, ...request }: LocalRequest & Attempts,
): string[] {
  const { store } = parts;
  const chosen = agents.length > 0 ? agents : [request.agent];
  const isTooMany = chosen.length * attempts > MOST_ATTEMPTS;
  refuseIf(isTooMany, 'too_many_attempts', `One task can have at most ${MOST_ATTEMPTS} attempts.`);
  refuseIf(attempts < 1, 'bad_attempts', 'A task needs at least one attempt.');
  return store.transaction(() => {
    const ids = chosen.flatMap((agent) =>
      Array.from({ length: attempts }, () => openLocalMission(parts, { ...request, agent })),
    );
    if (ids.length > 1) for (const id of ids) addFacts(store, id, { attempts: ids });
    return ids;
  });
}

/** What an earlier mission was asked, with its runner as that is now. */
function requestOf({ store, home }: MissionParts, id: string): LocalRequest {
  const { kind, facts } = recordOf(store, id);
  refuseIf(
    kind !== 'local',
    'not_local',
    'Only a mission on your own repository can be run again.',
  );
  const { runner, workspace, packet, agent, baseBranch, includeUncommitted } = termsOf(
    store,
    id,
    'local',
  );
  const runnerId = (presentRunner(home, runner) ?? runner).id;
  const branch = facts.targetBranch ?? baseBranch;
  return { runnerId, workspace, packet, agent, baseBranch: branch, includeUncommitted };
}

function refuseWhileRunning({ store }: MissionParts, id: string): void {
  const isOpen = OPEN_PHASES.includes(recordOf(store, id).phase);
  refuseIf(isOpen, 'already_running', `This is already running, as ${id}.`);
}

/** The same packet from the same start, on the repository and the runner as they are now. */
export function openRetry(parts: MissionParts, id: string): string {
  const { store } = parts;
  const request = requestOf(parts, id);
  const { retriedAs, continues } = recordOf(store, id).facts;
  refuseWhileRunning(parts, retriedAs ?? id);
  const { gateOnly } = termsOf(store, id, 'local');
  return store.transaction(() => {
    dismiss(store, id);
    return openLocalMission(parts, request, { retryOf: id, continues, gateOnly });
  });
}

function openContinuation(parts: MissionParts, id: string, packet?: string): string {
  const { store } = parts;
  const request = { ...requestOf(parts, id), includeUncommitted: undefined };
  const earlier = recordOf(store, id);
  refuseWhileRunning(parts, id);
  refuseWhileRunning(parts, earlier.facts.continuedAs ?? id);
  requireCommit(earlier);
  const lineage = { continues: id, gateOnly: packet === undefined || undefined };
  return store.transaction(() => {
    dismiss(store, id);
    return openLocalMission(parts, { ...request, packet: packet ?? request.packet }, lineage);
  });
}

function commentAsText({ path, line, isRemoved, code, text }: LineComment): string {
  const where = `${JSON.stringify(path)}, ${isRemoved ? 'removed line' : 'line'} ${line}`;
  return `${where}:\n> ${code}\n${text.trim()}`;
}

/** The agent goes on from the result, in the same conversation, on the branch as it is now. */
export function openFollowUp(parts: MissionParts, { id, packet, comments = [] }: FollowUp): string {
  if (comments.length === 0) return openContinuation(parts, id, packet);
  const opening = isBlank(packet) ? 'Address these comments on your change.' : packet;
  return openContinuation(parts, id, [opening, ...comments.map(commentAsText)].join('\n\n'));
}

/** The result goes on top of the branch as it is now, and through the gate as it is now. */
export function openGateRun(parts: MissionParts, id: string): string {
  return openContinuation(parts, id);
}
