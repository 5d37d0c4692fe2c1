export const swarmChanges = `
-- The newest of each of our memberships, and of what their buyers published about their swarms.
CREATE TABLE swarm_events (
  author TEXT NOT NULL,
  kind INTEGER NOT NULL,
  d TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  event TEXT NOT NULL,
  -- 0 for a membership that the relay has yet to confirm.
  on_relay INTEGER NOT NULL,
  PRIMARY KEY (author, kind, d)
) STRICT;

-- The claimed offers that are a swarm's tasks.
CREATE TABLE swarm_tasks (offer_id TEXT PRIMARY KEY, swarm TEXT NOT NULL) STRICT;
CREATE INDEX swarm_tasks_by_swarm ON swarm_tasks (swarm);
`;
