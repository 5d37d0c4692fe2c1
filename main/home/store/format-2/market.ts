export const marketChanges = `
-- The operator no longer expects this debt. A payment that comes all the same still pays it.
ALTER TABLE trades ADD COLUMN written_off_at INTEGER;
CREATE INDEX wallet_transfers_by_offer ON wallet_transfers (offer_id);
`;
