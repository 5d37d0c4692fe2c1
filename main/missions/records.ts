// The side record: host paths, private text and progress, none of which may stand in a letter.
import { Problem, type Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Placement } from '../api/views/sandbox.ts';
import type { Snapshot } from '../git/workspace.ts';
import type { Usage } from '../protocol/job.ts';
import type { Store } from '../home/store/store.ts';
import type { Phase, Scope } from './letter.ts';
import type { MarketOrder, MarketOutcome } from './market-order.ts';
import type { MissionKind, RedProof, RefusedHost, Runner } from '../api/views/missions.ts';

/** Frozen when the mission is accepted. */
export interface LocalTerms {
  runner: Runner;
  workspace: string;
  packet: string;
  retryOf?: string;
  /** The agent that was chosen in place of the runner's own. `runner` already names it. */
  agent?: string;
  /** The branch that was checked out, if absent. */
  baseBranch?: string;
  includeUncommitted?: boolean;
  /** No agent runs: the earlier mission's result only goes through the gate. */
  gateOnly?: boolean;
}

export interface GateRun {
  /** `structural` is the seat's own verification of a delivery that has no declared checks. */
  type: 'test' | 'structural';
  command: string;
  exitStatus: number;
  startedAt: number;
  endedAt: number;
  artifactHash: string;
  excerpt: string;
}

export interface Facts {
  title: string;
  confidential?: boolean;
  deadline?: number;
  endedAt?: number;
  usage?: Usage;
  reason?: Reason;
  base?: string;
  targetBranch?: string;
  scope?: Scope;
  /** The work folder is whole, and may hold work that is nowhere else. */
  hasCheckout?: boolean;
  /** The last snapshot, if it differs from the base. */
  savedTree?: string;
  /** Build leftovers that the last snapshot left out. */
  leftovers?: Snapshot['leftovers'];
  /** Paths that it could not read. */
  unreadable?: string[];
  /** Leftovers among the operator's uncommitted files, which stayed in their folder. */
  notCarried?: Snapshot['leftovers'];
  refusedHosts?: RefusedHost[];
  /** Of its last Pod. */
  placement?: Placement;
  /** How often a red gate went back to the agent. */
  repairs?: number;
  /** The mission whose result and conversation this one goes on from. */
  continues?: string;
  /** The files in which that result and the branch disagreed when this one began. */
  conflicts?: string[];
  /** The latest mission that goes on from this one. */
  continuedAs?: string;
  /** All the missions that were started together on one task, this one among them. */
  attempts?: string[];
  commit?: string;
  /** The commit holds no change. */
  unchanged?: boolean;
  gate?: GateRun;
  /** The last lines of a gate or setup that failed, without secrets. */
  failedOutput?: string;
  reviewRisks?: Reason[];
  /** Why the declared checks were left out. */
  unchecked?: Reason;
  outcome?: MarketOutcome;
  /** In a session: what the agent asked, that its time ran out, and that it had forgotten. */
  question?: string;
  outOfTime?: boolean;
  contextReset?: boolean;
  redProof?: RedProof;
  landedBranch?: string;
  /** The last commit that was made of the result in another repository, and its message. */
  exported?: { commit: string; message: string };
  retriedAs?: string;
  purged?: boolean;
}

export interface MissionRecord {
  id: string;
  kind: MissionKind;
  offerId?: string;
  /** The offer's id, or from a session's second turn on the follow-up's. */
  turnId?: string;
  phase: Phase;
  dismissed: boolean;
  facts: Facts;
}

export interface MissionRow {
  id: string;
  kind: MissionKind;
  offer_id: string | null;
  turn_id: string | null;
  phase: Phase;
  on_top: number;
  facts: string;
}

export const MISSION_COLUMNS = 'id, kind, offer_id, turn_id, phase, on_top, facts';

export function recordFrom({
  id,
  kind,
  offer_id,
  turn_id,
  phase,
  on_top,
  facts,
}: MissionRow): MissionRecord {
  const dismissed = phase === 'failed' && !on_top;
  const offerId = offer_id ?? undefined;
  const turnId = turn_id ?? undefined;
  return { id, kind, offerId, turnId, phase, dismissed, facts: JSON.parse(facts) as Facts };
}

export function findRecord(store: Store, id: string): MissionRecord | undefined {
  const row = store.get<MissionRow>(`SELECT ${MISSION_COLUMNS} FROM missions WHERE id = ?`, id);
  return row && recordFrom(row);
}

export function recordOf(store: Store, id: string): MissionRecord {
  const record = findRecord(store, id);
  if (record) return record;
  throw new Problem('unknown_mission', `There is no mission ${oneLine(id, 40)}.`, {
    fix: '"boxseat mission list" shows them all.',
  });
}

interface TermsByKind {
  market: MarketOrder;
  local: LocalTerms;
  imported: null;
}

export function termsOf<Kind extends MissionKind>(store: Store, id: string, kind: Kind) {
  const sql = 'SELECT terms FROM missions WHERE id = ? AND kind = ?';
  const row = store.get<{ terms: string }>(sql, id, kind);
  if (!row) throw new Problem('unknown_mission', `There is no ${kind} mission ${oneLine(id, 40)}.`);
  return JSON.parse(row.terms) as TermsByKind[Kind];
}

export function insertRecord<Kind extends MissionKind>(
  store: Store,
  record: Pick<MissionRecord, 'id' | 'offerId' | 'turnId' | 'facts'> & {
    kind: Kind;
    terms: TermsByKind[Kind];
  },
): void {
  store.run(
    `INSERT INTO missions (id, kind, offer_id, turn_id, phase, updated_at, facts, terms)
     VALUES (?, ?, ?, ?, 'judging', 0, ?, ?)`,
    record.id,
    record.kind,
    record.offerId ?? null,
    record.turnId ?? null,
    JSON.stringify(record.facts),
    JSON.stringify(record.terms),
  );
}

export function addFacts(store: Store, id: string, facts: Partial<Facts>): void {
  const merged = { ...recordOf(store, id).facts, ...facts };
  store.run('UPDATE missions SET facts = ? WHERE id = ?', JSON.stringify(merged), id);
  store.changed('missions', id);
}

/** A failure no longer asks for attention. */
export function dismiss(store: Store, id: string): void {
  store.run('UPDATE missions SET on_top = 0 WHERE id = ?', recordOf(store, id).id);
  store.changed('missions', id);
}

/** The result, unless there was none or retention has removed it. */
export function savedCommit({ facts }: MissionRecord): string | undefined {
  return facts.purged ? undefined : facts.commit;
}

/** The first line that has words, without a Markdown heading's marks. */
export function titleOf(task: string): string {
  const line = /^.*[\p{L}\p{N}].*$/mu.exec(task.slice(0, 2000))?.[0] ?? '';
  return oneLine(line.replace(/^\s*#+\s/, ''), 120) || 'Untitled mission';
}
