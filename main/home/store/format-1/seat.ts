// Times are epoch milliseconds, but for `created_at`, which is an event's own time in seconds.
export const seatTables = `
CREATE TABLE offers (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  buyer TEXT NOT NULL,
  lane TEXT,
  title TEXT NOT NULL,
  amount INTEGER NOT NULL,
  targeted INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  deadline INTEGER NOT NULL,
  -- The message that holds a private task, until it has arrived.
  awaited_content TEXT,
  operator_choice TEXT,
  verdict TEXT NOT NULL,
  decision TEXT NOT NULL,
  -- The feedback codes already sent for it, as a JSON array.
  refusals TEXT NOT NULL DEFAULT '[]',
  -- The parsed offer, or the bare event of one that could not be parsed.
  body TEXT NOT NULL
) STRICT;
CREATE INDEX offers_by_verdict ON offers (verdict, seq);
CREATE INDEX offers_by_time ON offers (created_at, amount, lane);
CREATE INDEX offers_by_content ON offers (awaited_content) WHERE awaited_content IS NOT NULL;

CREATE TABLE trades (
  offer_id TEXT PRIMARY KEY,
  buyer TEXT NOT NULL,
  amount INTEGER NOT NULL,
  state TEXT NOT NULL,
  reason TEXT,
  agent_id TEXT NOT NULL,
  creq TEXT,
  mints TEXT NOT NULL,
  destination_url TEXT NOT NULL,
  destination_ref TEXT NOT NULL,
  destination_branch TEXT NOT NULL,
  claimed_at INTEGER NOT NULL,
  award_id TEXT,
  mission_id TEXT,
  provisioned INTEGER NOT NULL DEFAULT 0,
  model_cost_usd REAL,
  delivered_at INTEGER,
  paid_at INTEGER,
  UNIQUE (destination_ref, destination_url)
) STRICT;
CREATE INDEX trades_by_state ON trades (state);
CREATE INDEX trades_by_buyer ON trades (buyer, state, amount);
CREATE INDEX trades_by_delivery ON trades (delivered_at);
CREATE INDEX trades_by_payment ON trades (paid_at);

-- Verified events that follow an offer, ours included. One may arrive before its offer.
CREATE TABLE offer_events (
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  kind INTEGER NOT NULL,
  author TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  event TEXT NOT NULL
) STRICT;
CREATE INDEX offer_events_by_offer ON offer_events (offer_id, kind);
CREATE INDEX offer_events_by_time ON offer_events (created_at);

CREATE TABLE timeline (offer_id TEXT NOT NULL, at INTEGER NOT NULL, sentence TEXT NOT NULL) STRICT;
CREATE INDEX timeline_by_offer ON timeline (offer_id);

CREATE TABLE outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  offer_id TEXT NOT NULL,
  purpose TEXT NOT NULL,
  event TEXT NOT NULL,
  -- The envelope to wrap for each recipient before the event goes out.
  envelope TEXT,
  expires_at INTEGER NOT NULL
) STRICT;

CREATE TABLE opened_wraps (id TEXT PRIMARY KEY, created_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX opened_wraps_by_time ON opened_wraps (created_at);

-- Private tasks that arrived before their offer.
CREATE TABLE early_envelopes (
  content TEXT NOT NULL,
  envelope TEXT NOT NULL,
  received_at INTEGER NOT NULL
) STRICT;
CREATE INDEX early_envelopes_by_content ON early_envelopes (content);

CREATE TABLE profiles (pubkey TEXT PRIMARY KEY, name TEXT, created_at INTEGER NOT NULL) STRICT;

CREATE TABLE violations (
  event_id TEXT PRIMARY KEY,
  clause TEXT NOT NULL,
  code TEXT NOT NULL,
  sentence TEXT NOT NULL,
  seen_at INTEGER NOT NULL,
  event TEXT NOT NULL
) STRICT;
CREATE INDEX violations_by_clause ON violations (clause, seen_at);
`;
