import { expect, test } from 'vitest';
import { buildHeartbeat, heartbeatWeight, readHeartbeat } from './heartbeat.ts';
import { buildProfile, buildRepoAnnouncement, readProfile } from './profile.ts';
import { readTradeEvent } from './trade-event.ts';
import {
  faultOf,
  MINT,
  REMOTE,
  rowIn,
  seller,
  setting,
  sign,
  tradeOn,
  valueOf,
  without,
} from '../../e2e/fixtures/trade.fixture.ts';

const SEAT = {
  rateSats: 7,
  accepting: true,
  mints: [MINT],
  agents: [{ name: 'codex', model: 'm' }, { name: 'claude' }],
  configuredAgents: 3,
  capabilities: ['rust', 'node'],
  admitsPool: false,
  admitsTargeted: 'named',
  takesFreeJobs: true,
  slots: 3,
  freeSlots: 0,
  inFlight: 2,
};
const beat = (changes) => sign(seller, buildHeartbeat({ ...SEAT, ...changes }));
const profile = (content) => ({ kind: 0, tags: [], content });

test('[V2.18 heartbeat-tags accepts] a full seat still accepts, and states its terms and slots', () => {
  expect(beat().tags.map((row) => row.join(' '))).toEqual([
    'd maxplayer-seller',
    't maxplayer',
    'v 1',
    'rate 7',
    'accepting y',
    'queue_depth 2',
    `accepted_mints ${MINT}`,
    'agents codex claude',
    'harness_family claude-code codex',
    'harness_model codex m',
    'capabilities node rust',
    'admits_pool closed',
    'admits_targeted named',
    'takes_payment none',
    'serving 2/3',
    'slots 3',
    'free_slots 0',
    'in_flight 2',
  ]);
});

test('[V2.18 heartbeat-tags refuses] to state what the seat does not offer', () => {
  const bare = beat({ rateSats: 0, takesFreeJobs: false, agents: [{}], capabilities: [] });
  const unstated = ['takes_payment', 'agents', 'harness_family', 'capabilities'];
  expect(unstated.filter((name) => rowIn(bare, name))).toEqual([]);
});

test('[4.2 heartbeat-reader accepts] rate, intent, queue depth and mints', () => {
  expect(valueOf(readHeartbeat(beat({ accepting: false })))).toMatchObject({
    rateSats: 7,
    accepting: false,
    queueDepth: 2,
    mints: [MINT],
    agents: ['codex', 'claude'],
  });
});

test('[4.2 heartbeat-reader refuses] a heartbeat that lacks one of them', () => {
  for (const name of ['d', 'rate', 'accepting', 'queue_depth', 'accepted_mints']) {
    expect(faultOf(readHeartbeat(without(name)(beat())))).toBe('2.2 missing_tag');
  }
  expect(faultOf(readHeartbeat(setting(['accepting', 'yes'])(beat())))).toBe('4.2 malformed_tag');
});

test('[2.1 other-kinds accepts] a profile and a repository carry neither tag', () => {
  const drafts = [buildProfile({ name: 'n', about: '' }), buildRepoAnnouncement(REMOTE)];
  expect(drafts.flatMap(({ draft }) => rowIn(draft, 't') ?? rowIn(draft, 'v') ?? [])).toEqual([]);
  expect(valueOf(readProfile(drafts[0].draft))).toEqual({ name: 'n' });
});

test('[2.1 other-kinds refuses] a heartbeat outside the namespace or the version', () => {
  expect(faultOf(readHeartbeat(without('t')(beat())))).toBe('2.1 wrong_namespace');
  expect(faultOf(readHeartbeat(setting(['v', '7'])(beat())))).toBe('2.1 unsupported_version');
});

test('[4.4 age-weight accepts] a beat counts in full until the next is due', () => {
  expect([-5, 0, 300].map(heartbeatWeight)).toEqual([1, 1, 1]);
});

test('[4.4 age-weight refuses] to trust it as much after that, or at all after 750 s', () => {
  expect([525, 750, 9999].map(heartbeatWeight)).toEqual([0.5, 0, 0]);
});

test('[4.1 name-only accepts] a name, as one inert line', () => {
  expect(valueOf(readProfile(profile('{"name":"A\\n\\u202eda"}')))).toEqual({ name: 'A da' });
  expect(valueOf(readProfile(profile('{"name":7,"display_name":"Ada"}')))).toEqual({ name: 'Ada' });
});

test('[4.1 name-only refuses] to take anything else from a profile', () => {
  const content = JSON.stringify({ name: 'Ada', lud16: 'a@x.example', mint: MINT, repo: REMOTE });
  expect(valueOf(readProfile(profile(content)))).toStrictEqual({ name: 'Ada' });
  expect(faultOf(readProfile(profile('[]')))).toBe('4.1 malformed_json');
});

test('our profile keeps what the relay already had, and caps its own fields', () => {
  const { draft } = buildProfile(
    { name: 'é'.repeat(99), about: 'new' },
    profile('{"about":"old","picture":"p"}'),
  );
  expect(JSON.parse(draft.content)).toEqual({ name: 'é'.repeat(64), about: 'new', picture: 'p' });
});

test("[4.3 remote-from-result accepts] a delivery's remote is its result's", () => {
  const { job, result } = tradeOn('v1');
  const moved = setting(['repo', 'https://other.example/r.git'])(result.event);
  expect(valueOf(readTradeEvent(moved, job)).delivery.repo).toBe('https://other.example/r.git');
});

test('[4.3 remote-from-result refuses] an announcement as a step, and a result with no remote', () => {
  const { job, result } = tradeOn('v1');
  expect(faultOf(readTradeEvent(sign(seller, buildRepoAnnouncement(REMOTE)), job))).toBe(
    '5 wrong_kind',
  );
  expect(faultOf(readTradeEvent(without('repo')(result.event), job))).toBe('2.2 missing_tag');
});
