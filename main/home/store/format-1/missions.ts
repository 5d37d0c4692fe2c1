export const missionTables = `
-- The side record: everything about a mission that may not stand in a letter.
CREATE TABLE missions (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  offer_id TEXT UNIQUE,
  phase TEXT NOT NULL,
  -- 1 for a failure that is not dismissed.
  on_top INTEGER NOT NULL DEFAULT 0,
  updated_at INTEGER NOT NULL,
  -- What its logs and kept files take up. 0 until measured; null while it runs and once they are gone.
  disk_bytes INTEGER,
  facts TEXT NOT NULL,
  terms TEXT NOT NULL
) STRICT;
CREATE INDEX missions_in_order ON missions (on_top DESC, updated_at DESC, id);
CREATE INDEX missions_by_phase ON missions (phase, kind);
CREATE INDEX missions_on_disk ON missions (updated_at, disk_bytes) WHERE disk_bytes IS NOT NULL;

CREATE TABLE letters (
  mission_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  digest TEXT NOT NULL,
  line TEXT NOT NULL,
  PRIMARY KEY (mission_id, seq)
) STRICT;

CREATE TABLE block_versions (
  id TEXT NOT NULL,
  repository TEXT NOT NULL,
  -- 'boundary', whose value is a branch's tip, or 'contract', whose value is a gate.
  side TEXT NOT NULL,
  value TEXT NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (id, repository, side, value)
) STRICT;

CREATE TABLE mission_receipts (
  store_version INTEGER PRIMARY KEY,
  mission_id TEXT NOT NULL UNIQUE,
  receipt TEXT NOT NULL
) STRICT;
`;
