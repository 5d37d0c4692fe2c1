export const reviewChanges = `
-- The one repair of a delivery that the reviewer could not read.
CREATE TABLE repairs (
  offer_id TEXT PRIMARY KEY,
  held_result_id TEXT NOT NULL,
  -- None until the repair has a slot.
  mission_id TEXT,
  -- 'running', then 'sent' or 'dropped'.
  state TEXT NOT NULL
) STRICT;
CREATE INDEX repairs_running ON repairs (state) WHERE state = 'running';
`;
