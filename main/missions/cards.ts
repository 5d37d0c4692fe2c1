// Reads missions for the window and the CLI. It needs only a store, which may be read-only.
import type { Store } from '../home/store/store.ts';
import { type Phase, PHASES } from './letter.ts';
import { headOf, readChain } from './letter-store.ts';
import { OPEN_PHASES } from './letter-rules.ts';
import {
  MISSION_COLUMNS,
  type MissionRecord,
  type MissionRow,
  recordFrom,
  recordOf,
  savedCommit,
  termsOf,
} from './records.ts';
import type {
  Activity,
  MissionAction,
  MissionCard,
  MissionDetail,
  MissionPage,
  MissionQuery,
  TradeNote,
} from './views.ts';

export interface CardSources {
  store: Store;
  describeTrade?: (offerId: string) => TradeNote | undefined;
  activityOf?: (missionId: string) => Activity | undefined;
}

const LONGEST_PAGE = 500;

function actionsFor(record: MissionRecord): MissionAction[] {
  const { kind, phase, dismissed } = record;
  if (kind === 'imported') return [];
  if (OPEN_PHASES.includes(phase)) return ['stop'];
  const offered: [MissionAction, boolean][] = [
    ['land', phase === 'merge_wait'],
    ['archive', phase === 'merge_wait'],
    ['retry', kind === 'local' && phase !== 'landed'],
    ['dismiss', phase === 'failed' && !dismissed],
    ['export', savedCommit(record) !== undefined],
    ['grade', true],
  ];
  return offered.flatMap(([action, isOffered]) => (isOffered ? [action] : []));
}

function cardOf(
  { store, describeTrade, activityOf }: CardSources,
  record: MissionRecord,
): MissionCard {
  const { id, kind, phase, offerId, facts } = record;
  const head = headOf(store, id).letter;
  const isLive = kind !== 'imported' && OPEN_PHASES.includes(phase);
  return {
    id,
    kind,
    title: facts.title,
    confidential: facts.confidential ?? false,
    phase,
    head,
    activity: isLive ? activityOf?.(id) : undefined,
    reason: facts.reason,
    startedAt: Date.parse(head.started_at) || 0,
    endedAt: isLive ? undefined : (facts.endedAt ?? (Date.parse(head.updated_at) || 0)),
    deadline: facts.deadline,
    dismissed: record.dismissed,
    offerId,
    trade: offerId === undefined ? undefined : describeTrade?.(offerId),
    actions: actionsFor(record),
  };
}

export function listMissions(sources: CardSources, query: MissionQuery = {}): MissionPage {
  const { phases = PHASES, kind, offset = 0, limit = 50 } = query;
  // The plus keeps SQLite on the index that is already in order.
  const rows = sources.store.all<MissionRow>(
    `SELECT ${MISSION_COLUMNS} FROM missions
     WHERE +phase IN (SELECT value FROM json_each(:phases)) AND (:kind IS NULL OR kind = :kind)
     ORDER BY on_top DESC, updated_at DESC, id LIMIT :limit OFFSET :offset`,
    {
      phases: JSON.stringify(phases),
      kind: kind ?? null,
      limit: Math.min(Math.max(limit, 0), LONGEST_PAGE),
      offset,
    },
  );
  const groups = sources.store.all<{ phase: Phase; kind: string; size: number }>(
    'SELECT phase, kind, count(*) AS size FROM missions GROUP BY phase, kind',
  );
  const counts = Object.fromEntries(PHASES.map((phase) => [phase, 0])) as Record<Phase, number>;
  let total = 0;
  for (const group of groups) {
    counts[group.phase] += group.size;
    if (phases.includes(group.phase) && (kind ?? group.kind) === group.kind) total += group.size;
  }
  return { cards: rows.map((row) => cardOf(sources, recordFrom(row))), total, counts };
}

export function missionDetail(sources: CardSources, id: string): MissionDetail {
  const { store } = sources;
  const record = recordOf(store, id);
  const { facts, kind } = record;
  const local = kind === 'local' ? termsOf(store, id, kind) : undefined;
  return {
    ...cardOf(sources, record),
    ...readChain(store, id),
    task: kind === 'market' ? termsOf(store, id, kind).task : (local?.packet ?? ''),
    usage: facts.usage,
    workspace: local?.workspace,
    targetBranch: facts.targetBranch,
    baseCommit: facts.base,
    resultCommit: facts.commit,
    answer: facts.outcome?.kind === 'answered' ? facts.outcome.text : undefined,
    reviewRisks: facts.reviewRisks ?? [],
    landedBranch: facts.landedBranch,
    retryOf: local?.retryOf,
    purged: facts.purged ?? false,
  };
}
