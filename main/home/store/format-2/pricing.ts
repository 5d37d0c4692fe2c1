export const pricingChanges = `
CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY,
  -- A mission's id, or a probe's marker.
  job_id TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  model TEXT,
  -- 'open' while under way, then 'counted' by the proxy, 'estimated' from sizes, or 'reported' by the agent.
  basis TEXT NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  -- What the operator pays for it. Null is unknown.
  cost_usd REAL
) STRICT;
CREATE INDEX model_calls_by_job ON model_calls (job_id);
CREATE INDEX model_calls_open ON model_calls (basis) WHERE basis = 'open';
CREATE INDEX model_calls_unpriced ON model_calls (agent_id, model) WHERE cost_usd IS NULL;
CREATE INDEX model_calls_by_time ON model_calls (at);

-- The calls of each job, summed, so that a report need not read every call.
CREATE TABLE job_costs (
  job_id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL,
  last_at INTEGER NOT NULL,
  -- The model that did most of the work.
  model TEXT,
  calls INTEGER NOT NULL,
  unpriced_calls INTEGER NOT NULL,
  estimated_calls INTEGER NOT NULL,
  tokens INTEGER NOT NULL,
  known_usd REAL NOT NULL
) STRICT;
CREATE INDEX job_costs_by_time ON job_costs (last_at);

-- What was known and expected when an offer was claimed.
CREATE TABLE claim_estimates (
  offer_id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  task_bytes INTEGER NOT NULL,
  repository TEXT,
  -- The rate at the claim, and then at the payment.
  usd_per_btc REAL,
  outlook TEXT
) STRICT;

-- The last rate of each local day.
CREATE TABLE exchange_rates (day TEXT PRIMARY KEY, usd_per_btc REAL NOT NULL) STRICT;

CREATE TABLE subscription_days (
  day TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  usd REAL NOT NULL,
  PRIMARY KEY (day, agent_id)
) STRICT;

-- When the claim that beat ours was made, in seconds. Null if the relay no longer has it.
CREATE TABLE winning_claims (offer_id TEXT PRIMARY KEY, created_at INTEGER) STRICT;

-- Format 1 kept one total for each mission, with a cost only if the agent gave one.
INSERT INTO model_calls (job_id, agent_id, at, model, basis, input, output, cache_read, cache_write, cost_usd)
SELECT id,
  coalesce(terms ->> '$.agentId', terms ->> '$.runner.agent', 'custom'),
  coalesce(facts ->> '$.endedAt', updated_at),
  facts ->> '$.usage.model',
  'reported',
  coalesce(facts ->> '$.usage.inputTokens', 0),
  coalesce(facts ->> '$.usage.outputTokens', 0) + coalesce(facts ->> '$.usage.reasoningTokens', 0),
  coalesce(facts ->> '$.usage.cacheReadTokens', 0),
  coalesce(facts ->> '$.usage.cacheWriteTokens', 0),
  facts ->> '$.usage.costUsd'
FROM missions WHERE kind != 'imported' AND (facts -> '$.usage' NOT NULL OR phase = 'executing');

INSERT INTO job_costs
SELECT job_id, agent_id, at, model, 1, cost_usd IS NULL, 0,
  input + output + cache_read + cache_write, coalesce(cost_usd, 0)
FROM model_calls;

INSERT INTO claim_estimates (offer_id, kind, task_bytes, repository)
SELECT id,
  CASE WHEN body ->> '$.isContribution' THEN 'change'
    WHEN body ->> '$.acceptsInline' THEN 'answer' ELSE 'new' END,
  coalesce(length(body ->> '$.brief.task'), 0),
  body ->> '$.brief.contribution.cloneUrl'
FROM offers WHERE id IN (SELECT offer_id FROM trades);

-- Format 1 booked the whole platform fee as paid, though some came back as change. Laid end to end,
-- the fees that a payment covered lose that much from their latest end.
WITH fees AS MATERIALIZED (
  SELECT id, platform_fee_sats AS sats, sum(platform_fee_sats) OVER (ORDER BY id) AS upto
  FROM wallet_credits WHERE platform_fee_sats > 0
), payments AS MATERIALIZED (
  SELECT (terms ->> 'clearsSats') - sats - fee_sats AS unspent,
    sum(terms ->> 'clearsSats') OVER (ORDER BY id) AS upto
  FROM wallet_transfers WHERE kind = 'fee' AND state = 'done'
)
UPDATE wallet_credits SET platform_fee_sats = platform_fee_sats - back.sats FROM (
  SELECT id, sum(min(fees.upto, payments.upto) - max(fees.upto - sats, payments.upto - unspent)) AS sats
  FROM payments JOIN fees
    ON unspent > 0 AND fees.upto > payments.upto - unspent AND fees.upto - sats < payments.upto
  GROUP BY id
) AS back WHERE back.id = wallet_credits.id;
`;
