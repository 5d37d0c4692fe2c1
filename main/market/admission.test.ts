import { expect, test } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { decide } from './admission.ts';
import { isWithinHours } from './working-hours.ts';

const [SELF, NAMED, STRANGER] = ['1', '2', '3'].map((digit) => digit.repeat(64));
const NOW = 1_800_000_000;
const CLAUDE = { id: 'claude', name: 'claude', family: 'claude-code', state: 'healthy' };
const CODEX = { id: 'codex', name: 'codex', family: 'codex', state: 'healthy' };

function decideOn({ offer = {}, wants = {}, terms = {}, ...situation } = {}) {
  const brief = {
    task: 'Task',
    requestedOutput: 'text',
    inputs: [],
    wants: { capabilities: [], ...wants },
  };
  const defaults = {
    buyer: NAMED,
    target: SELF,
    amount: 100,
    output: 'text',
    deadline: NOW + 60,
    brief,
  };
  return decide(
    { ...defaults, event: { created_at: NOW }, ...offer },
    {
      self: SELF,
      now: NOW,
      terms: testConfig({ seller: { accept_offers_only_from: [NAMED], ...terms } }).seller,
      safeForStrangers: true,
      agents: [CLAUDE, CODEX],
      capabilities: ['node'],
      slotFree: true,
      mintUsable: () => true,
      obstacle: () => undefined,
      swarmObjection: () => undefined,
      reviewObjection: () => undefined,
      exposure: () => 0,
      strangersExposure: () => 0,
      lapsedClaims: () => 0,
      ...situation,
    },
  );
}

function decision(circumstances = {}) {
  const decided = decideOn(circumstances);
  return [decided.verdict, decided.agent?.id ?? decided.reason.code, decided.refusal]
    .join(' ')
    .trim();
}

const stranger = { buyer: STRANGER };
const pool = { buyer: STRANGER, target: undefined };
const withdrawn = (agent) => ({ ...agent, state: 'withdrawn' });

test.each([
  ['claim claude', {}],
  ['claim claude', { offer: { target: undefined } }],
  ['claim claude', { offer: { deadline: NOW + 1 } }],
  ['claim claude', { offer: stranger, terms: { accept_open_targeted: true } }],
  ['claim claude', { offer: pool, terms: { claim_open_pool: true } }],
  ['claim claude', { offer: { free: true, amount: 0 }, terms: { accept_free_jobs: true } }],
  ['claim claude', { safeForStrangers: false }],
  ['claim claude', { exposure: () => 1e6 }],
  ['claim claude', { offer: { ...stranger, amount: 1 }, choice: 'approved' }],
  ['claim codex', { agents: [withdrawn(CLAUDE), CODEX] }],
  ['skipped other_seller', { offer: { target: STRANGER } }],
  ['skipped buyer_blocked', { terms: { blocked_buyers: [NAMED] }, choice: 'approved' }],
  ['skipped buyer_not_named', { offer: stranger, terms: { claim_open_pool: true } }],
  ['skipped open_pool_off', { offer: pool, terms: { accept_open_targeted: true } }],
  ['skipped unsandboxed', { offer: stranger, choice: 'approved', safeForStrangers: false }],
  ['skipped skipped_by_you', { choice: 'skipped' }],
  ['skipped already_awarded', { taken: true }],
  ['skipped deadline_passed', { offer: { deadline: NOW }, choice: 'approved' }],
  ['skipped too_old', { offer: { event: { created_at: NOW - 3601 } } }],
  ['skipped too_little_time', { terms: { min_time_left_secs: 61 } }],
  [
    'skipped contributions_off',
    { offer: { isContribution: true }, terms: { contribution_enabled: false } },
  ],
  ['skipped below_rate below_rate', { offer: { amount: 99 } }],
  ['skipped below_rate below_rate', { offer: { amount: 0 }, terms: { rate_sats: 0 } }],
  ['skipped mint_incompatible mint_incompatible', { mintUsable: () => false }],
  ['skipped ref_taken', { obstacle: () => ({ code: 'ref_taken' }) }],
  ['waiting awaiting_task', { offer: { brief: undefined } }],
  ['waiting agent_unavailable', { wants: { agent: 'codex' }, agents: [CLAUDE, withdrawn(CODEX)] }],
  ['waiting paused', { hold: { code: 'paused' } }],
  ['waiting catching_up', { catchingUp: true }],
  ['waiting needs_approval', { terms: { approve_first: true } }],
  ['waiting unpaid_cap', { offer: pool, terms: { claim_open_pool: true }, exposure: () => 29_901 }],
  ['waiting at_capacity at_capacity', { slotFree: false }],
])('%s (%#)', (expected, facts) => {
  expect(decision(facts)).toBe(expected);
});

test('[V2.17 agent-choice accepts] the requested agent runs, though another is preferred', () => {
  expect(decision({ wants: { agent: 'codex', capabilities: ['node'] } })).toBe('claim codex');
});

test('[V2.17 agent-choice refuses] an agent or a tool that we lack is declined', () => {
  expect(decision({ wants: { agent: 'cursor' } })).toMatch(/^skipped/);
  expect(decision({ wants: { capabilities: ['rust'] } })).toMatch(/^skipped/);
});

test('an offer skipped for a toolchain names the fix, without telling what a private one asks', () => {
  const fixFor = (lane) =>
    decideOn({ offer: { lane }, wants: { capabilities: ['node', 'rust'] } }).reason.fix;
  expect(fixFor('v1')).toMatch(/^Install Rust \(with rustup\) on .*Settings, Toolchains/);
  expect(fixFor('v2-private-open')).toMatch(/^Install Python 3 and Rust/);
});

test('[V2.19 free-opt-in refuses] a free job is declined unless the operator takes them', () => {
  const offer = { free: true, amount: 0 };
  expect(decision({ offer, terms: { rate_sats: 0 } })).toBe('skipped below_rate below_rate');
});

test('[V2.19 free-opt-in accepts] a free job needs no rate and no mint', () => {
  const facts = { offer: { free: true, amount: 0 }, terms: { accept_free_jobs: true } };
  expect(decision({ ...facts, mintUsable: () => false })).toBe('claim claude');
});

test.each([
  ['09:00-17:30', 9, true],
  ['9:00 – 17:30', 18, false],
  ['22:00-06:00', 3, true],
  ['22:00-06:00', 6, false],
])('working hours %s at %d:00', (hours, hour, expected) => {
  expect(isWithinHours(hours, new Date(2027, 0, 1, hour))).toBe(expected);
});
