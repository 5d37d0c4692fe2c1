const FIRST_TURN = `offer_id, buyer, amount, state, reason, agent_id, creq, mints, destination_url,
  destination_ref, destination_branch, claimed_at, award_id, mission_id, provisioned, delivered_at,
  paid_at, written_off_at`;

export const turnChanges = `
-- A trade has turns. Each has its own terms, mission, result and payment.
CREATE TABLE turns (
  -- What its payment names, and so the wallet's offer_id: the offer's id, or later the follow-up's.
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  -- A turn that failed frees its number.
  number INTEGER NOT NULL DEFAULT 1,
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
  -- When the seat claimed the offer, or took up the follow-up.
  claimed_at INTEGER NOT NULL,
  award_id TEXT,
  mission_id TEXT,
  provisioned INTEGER NOT NULL DEFAULT 0,
  -- What was delivered, as JSON. Format 1 did not keep it.
  result TEXT,
  delivered_at INTEGER,
  paid_at INTEGER,
  written_off_at INTEGER
) STRICT;
INSERT INTO turns (id, ${FIRST_TURN}) SELECT offer_id, ${FIRST_TURN} FROM trades;
DROP TABLE trades;
CREATE INDEX turns_by_offer ON turns (offer_id, number);
CREATE UNIQUE INDEX turns_by_branch ON turns (destination_ref, destination_url) WHERE number = 1;
CREATE INDEX turns_by_state ON turns (state);
CREATE INDEX turns_by_buyer ON turns (buyer, state, amount);
CREATE INDEX turns_by_claim ON turns (claimed_at);
CREATE INDEX turns_by_mission ON turns (mission_id);
CREATE INDEX turns_by_delivery ON turns (delivered_at);
CREATE INDEX turns_by_payment ON turns (paid_at);

-- One row for each claim, for what counts offers and not turns.
CREATE VIEW trades AS SELECT ${FIRST_TURN} FROM turns WHERE number = 1;

-- The awarded trades whose claim allowed follow-ups.
CREATE TABLE sessions (
  offer_id TEXT PRIMARY KEY,
  -- When its latest turn began or ended.
  active_at INTEGER NOT NULL,
  -- Why it takes no further turn, as JSON.
  ended TEXT,
  expiry_notes INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX sessions_open ON sessions (active_at) WHERE ended IS NULL;

CREATE TABLE follow_ups (
  id TEXT PRIMARY KEY,
  offer_id TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- 'waiting', then 'taken' (it has a turn), 'refused' (the buyer was told) or 'dropped'.
  state TEXT NOT NULL,
  reason TEXT,
  -- The envelope that holds a private message, until it has arrived.
  awaited_content TEXT,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX follow_ups_by_offer ON follow_ups (offer_id, created_at);
CREATE INDEX follow_ups_waiting ON follow_ups (created_at) WHERE state = 'waiting';

ALTER TABLE missions RENAME COLUMN offer_id TO turn_id;
ALTER TABLE missions ADD COLUMN offer_id TEXT;
UPDATE missions SET offer_id = turn_id;
CREATE INDEX missions_by_offer ON missions (offer_id);
`;
