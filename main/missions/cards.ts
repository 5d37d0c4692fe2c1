// Reads missions for the window and the CLI. It needs only a store, which may be read-only.
import type { Home } from '../home/home.ts';
import type { Store } from '../home/store/store.ts';
import { type Phase, PHASES } from './letter.ts';
import { headOf, readChain } from './letter-store.ts';
import { OPEN_PHASES } from './letter-rules.ts';
import { filesOf } from './parts.ts';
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
} from '../api/views/missions.ts';

export interface CardSources {
  store: Store;
  home: Home;
  describeTrade?: (turnId: string) => TradeNote | undefined;
  activityOf?: (missionId: string) => Activity | undefined;
}

const LONGEST_PAGE = 500;
const FAILURES_ON_TOP = 5;
const MOST_PAID = 200;

function actionsFor(record: MissionRecord): MissionAction[] {
  const { kind, phase, dismissed } = record;
  if (kind === 'imported') return ['remove'];
  if (OPEN_PHASES.includes(phase)) return ['stop'];
  const canGoOn = kind === 'local' && savedCommit(record) !== undefined;
  const offered: [MissionAction, boolean][] = [
    ['land', phase === 'merge_wait'],
    ['archive', phase === 'merge_wait'],
    ['follow_up', canGoOn],
    ['run_gate', canGoOn && phase !== 'landed'],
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
  const { id, kind, phase, offerId, turnId, facts } = record;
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
    trade: turnId === undefined ? undefined : describeTrade?.(turnId),
    actions: actionsFor(record),
  };
}

export function listMissions(sources: CardSources, query: MissionQuery = {}): MissionPage {
  const { phases, kind, offset = 0, limit = 50 } = query;
  const filter = { phases: phases ? JSON.stringify(phases) : null, kind: kind ?? null };
  const rows = sources.store.all<MissionRow>(
    `SELECT ${MISSION_COLUMNS} FROM missions
     WHERE (kind = :kind OR (:kind IS NULL AND (kind != 'imported' OR :phases IS NULL)))
       AND (:phases IS NULL OR phase IN (SELECT value FROM json_each(:phases)))
     ORDER BY CASE
       WHEN kind = 'imported' THEN 3
       WHEN phase IN (SELECT value FROM json_each(:open)) THEN 0
       WHEN on_top THEN iif(id IN (
         SELECT id FROM missions WHERE on_top = 1 ORDER BY updated_at DESC, id LIMIT ${FAILURES_ON_TOP}
       ), 1, 3)
       WHEN phase = 'merge_wait' THEN 2
       ELSE 3
     END, on_top DESC, updated_at DESC, id LIMIT :limit OFFSET :offset`,
    {
      ...filter,
      open: JSON.stringify(OPEN_PHASES),
      limit: Math.min(Math.max(limit, 0), LONGEST_PAGE),
      offset,
    },
  );
  const groups = sources.store.all<{ phase: Phase; kind: string; size: number; onTop: number }>(
    'SELECT phase, kind, count(*) AS size, sum(on_top) AS onTop FROM missions GROUP BY phase, kind',
  );
  const counts = Object.fromEntries(PHASES.map((phase) => [phase, 0])) as Record<Phase, number>;
  let [total, imported] = [0, 0];
  for (const group of groups) {
    const isImported = group.kind === 'imported';
    if (isImported) imported += group.size;
    else counts[group.phase] += group.phase === 'failed' ? group.onTop : group.size;
    const isOfKind = kind ? kind === group.kind : !(isImported && phases);
    if (isOfKind && (phases ?? PHASES).includes(group.phase)) total += group.size;
  }
  return { cards: rows.map((row) => cardOf(sources, recordFrom(row))), total, counts, imported };
}

/** The latest market missions that are paid and not landed, whatever page they are on. */
export function paidMissions(sources: CardSources): MissionCard[] {
  const rows = sources.store.all<MissionRow>(
    `SELECT ${MISSION_COLUMNS} FROM missions WHERE phase = 'merge_wait' AND kind = 'market'
     ORDER BY updated_at DESC LIMIT ${LONGEST_PAGE}`,
  );
  return rows
    .filter(({ turn_id }) => sources.describeTrade?.(turn_id ?? '')?.state === 'paid')
    .slice(0, MOST_PAID)
    .map((row) => cardOf(sources, recordFrom(row)));
}

export function missionDetail(sources: CardSources, id: string): MissionDetail {
  const { store, home } = sources;
  const record = recordOf(store, id);
  const { facts, kind } = record;
  const local = kind === 'local' ? termsOf(store, id, kind) : undefined;
  const order = kind === 'market' ? termsOf(store, id, kind) : undefined;
  const tail = facts.purged ? undefined : facts.failedOutput;
  return {
    ...cardOf(sources, record),
    ...readChain(store, id),
    task: order?.task ?? local?.packet ?? '',
    usage: facts.usage,
    workspace: local?.workspace,
    targetBranch: facts.targetBranch,
    baseCommit: facts.base,
    resultCommit: facts.commit,
    answer: facts.outcome?.kind === 'answered' ? facts.outcome.text : undefined,
    unchecked: facts.unchecked,
    reviewRisks: facts.reviewRisks ?? [],
    leftovers: leftoversOf(facts),
    refusedHosts: facts.refusedHosts ?? [],
    placement: facts.placement,
    landedBranch: facts.landedBranch,
    retryOf: local?.retryOf,
    continues: facts.continues,
    continuedAs: facts.continuedAs,
    attempts: facts.attempts,
    agent: local?.gateOnly ? undefined : (order?.agentId ?? local?.runner.agent),
    chosenAgent: local?.agent,
    includeUncommitted: local?.includeUncommitted,
    gateOnly: local?.gateOnly,
    redProof: facts.redProof,
    repairs: facts.repairs ?? 0,
    failedLog: tail === undefined ? undefined : { tail, path: filesOf(home, id).gateLog },
    isProving: sources.activityOf?.(id) === 'proving',
    purged: facts.purged ?? false,
  };
}

/** A setup often makes again what stayed in the operator's folder, so each path is named once. */
function leftoversOf({ notCarried = [], leftovers = [] }: MissionRecord['facts']) {
  return [...new Map([...notCarried, ...leftovers].map((each) => [each.path, each])).values()];
}
