import type { Store } from '../home/store/store.ts';
import { type Scope, sha256 } from './letter.ts';

/** An offer's terms never change, so a market job's block stays at its first versions. */
export const MARKET_SCOPE: Scope = { boundary_version: 1, contract_version: 1 };

const NAMED_BLOCK = /^[\s>*#-]{0,8}block(?:[_ ]id)?[*\s]{0,4}[:=][*\s`"]{0,6}(sb_[\w-]{1,64})\b/im;

export function blockIdFor(identity: string): string {
  return `sb_${sha256(identity).slice(0, 12)}`;
}

/** A packet names its block with a line such as `block: sb_parser`. */
export function blockNamedIn(packet: string): string | undefined {
  return NAMED_BLOCK.exec(packet)?.[1];
}

export interface BlockState {
  id: string;
  repository: string;
  /** The commit at the tip of the target branch. */
  tip: string;
  /** The runner's setup and gate, as JSON can hold them. */
  gate: unknown;
}

/**
 * The block's versions for this tip and gate. Each new tip or gate gets the next number, and one
 * seen before gets its old number back, so runners with different gates do not outdate each other.
 */
export function scopeOf(store: Store, { id, repository, tip, gate }: BlockState): Scope {
  const versionOf = (side: 'boundary' | 'contract', value: string) => {
    const key = { id, repository, side };
    const where = 'WHERE id = :id AND repository = :repository AND side = :side';
    store.run(
      `INSERT OR IGNORE INTO block_versions
       SELECT :id, :repository, :side, :value, count(*) + 1 FROM block_versions ${where}`,
      { ...key, value },
    );
    const sql = `SELECT version FROM block_versions ${where} AND value = :value`;
    return Number(store.get<{ version: number }>(sql, { ...key, value })?.version);
  };
  return store.transaction(() => ({
    boundary_version: versionOf('boundary', tip),
    contract_version: versionOf('contract', JSON.stringify(gate)),
  }));
}
