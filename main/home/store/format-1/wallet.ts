export const walletTables = `
CREATE TABLE wallet_mints (
  url TEXT PRIMARY KEY,
  -- It is or was in config.toml. Any other mint is reached at a public address only.
  trusted INTEGER NOT NULL DEFAULT 0,
  -- Moves by each transfer's terms. The proofs must add up to it.
  booked_sats INTEGER NOT NULL DEFAULT 0,
  halted TEXT
) STRICT;

CREATE TABLE wallet_keysets (
  mint TEXT NOT NULL,
  id TEXT NOT NULL,
  derivation TEXT NOT NULL,
  active INTEGER NOT NULL,
  fee_ppk INTEGER NOT NULL,
  expiry INTEGER,
  keys TEXT,
  restored INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (mint, id)
) STRICT;

-- By derivation path and not by mint, since two keysets can share a path (NUT-13).
CREATE TABLE wallet_counters (derivation TEXT PRIMARY KEY, next INTEGER NOT NULL) STRICT;

CREATE TABLE wallet_proofs (
  y TEXT PRIMARY KEY,
  mint TEXT NOT NULL,
  keyset TEXT NOT NULL,
  counter INTEGER NOT NULL,
  sats INTEGER NOT NULL,
  sealed TEXT NOT NULL,
  reserved_by INTEGER
) STRICT;

CREATE TABLE wallet_transfers (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  mint TEXT NOT NULL,
  sats INTEGER NOT NULL,
  fee_sats INTEGER NOT NULL DEFAULT 0,
  at INTEGER NOT NULL,
  fingerprint TEXT UNIQUE,
  offer_id TEXT,
  terms TEXT NOT NULL,
  sealed TEXT,
  attempt TEXT,
  reason TEXT
) STRICT;
CREATE INDEX wallet_transfers_by_state ON wallet_transfers (state);

CREATE TABLE wallet_credits (
  id INTEGER PRIMARY KEY,
  offer_id TEXT NOT NULL UNIQUE,
  transfer_id INTEGER NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  mint TEXT NOT NULL,
  price_sats INTEGER NOT NULL,
  mint_fee_sats INTEGER NOT NULL,
  platform_fee_sats INTEGER NOT NULL
) STRICT;
CREATE INDEX wallet_credits_by_time ON wallet_credits (at);
`;
