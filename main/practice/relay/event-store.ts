import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { type Filter, matchFilter } from 'nostr-tools/filter';
import { isAddressableKind, isReplaceableKind } from 'nostr-tools/kinds';
import type { NostrEvent } from '../../protocol/events.ts';

// `t` is left out: every event of the market has the same one. The more telling tag comes first.
const INDEXED_TAGS = ['e', 'p'];

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA foreign_keys = ON;
  CREATE TABLE IF NOT EXISTS events (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, pubkey TEXT NOT NULL, kind INTEGER NOT NULL,
    created_at INTEGER NOT NULL, address TEXT UNIQUE, json TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS events_by_kind ON events (kind, created_at);
  CREATE INDEX IF NOT EXISTS events_by_author ON events (pubkey, kind, created_at);
  CREATE TABLE IF NOT EXISTS tags (
    tag TEXT NOT NULL, kind INTEGER NOT NULL, created_at INTEGER NOT NULL,
    seq INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    PRIMARY KEY (tag, kind, created_at, seq)
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS tags_by_event ON tags (seq);`;

/** What makes a newer event replace an older one (NIP-01). */
function addressOf({ kind, pubkey, tags }: NostrEvent): string | null {
  if (isReplaceableKind(kind)) return `${kind}:${pubkey}`;
  if (!isAddressableKind(kind)) return null;
  return `${kind}:${pubkey}:${tags.find(([name]) => name === 'd')?.[1] ?? ''}`;
}

/** Narrows a filter as far as the indexes go; `matchFilter` does the rest. */
function candidatesFor(filter: Filter): { sql: string; values: SQLInputValue[] } {
  const conditions = ['sorted.created_at BETWEEN ? AND ?'];
  const values: SQLInputValue[] = [filter.since ?? 0, filter.until ?? Number.MAX_SAFE_INTEGER];
  const oneOf = (column: string, allowed?: SQLInputValue[]) => {
    if (!allowed) return;
    conditions.push(`${column} IN (${allowed.map(() => '?').join()})`);
    values.push(...allowed);
  };
  const tag = filter.ids ? undefined : INDEXED_TAGS.find((name) => filter[`#${name}`]);
  oneOf('sorted.tag', tag ? filter[`#${tag}`]?.map((value) => tag + value) : undefined);
  oneOf('sorted.kind', filter.ids ? undefined : filter.kinds);
  oneOf('id', filter.ids);
  oneOf('pubkey', filter.ids ? undefined : filter.authors);
  const source = tag ? 'tags AS sorted CROSS JOIN events USING (seq)' : 'events AS sorted';
  const sql = `SELECT DISTINCT sorted.seq, sorted.created_at FROM ${source}
    WHERE ${conditions.join(' AND ')} ORDER BY sorted.created_at DESC, sorted.seq DESC`;
  return { sql, values };
}

export class EventStore {
  readonly #db: DatabaseSync;
  readonly #sql;

  constructor(file: string) {
    const db = new DatabaseSync(file);
    db.exec(SCHEMA);
    this.#db = db;
    this.#sql = {
      read: db.prepare('SELECT json FROM events WHERE seq = ?'),
      dropOlder: db.prepare(`DELETE FROM events
        WHERE address = :address AND (created_at < :at OR (created_at = :at AND id > :id))`),
      add: db.prepare('INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)'),
      addTag: db.prepare('INSERT OR IGNORE INTO tags VALUES (?, ?, ?, ?)'),
    };
  }

  /** Returns those that were new: neither stored already nor replaced by a stored one. */
  add(events: NostrEvent[]): NostrEvent[] {
    this.#db.exec('BEGIN');
    try {
      return events.filter((event) => this.#addOne(event));
    } finally {
      this.#db.exec('COMMIT');
    }
  }

  #addOne(event: NostrEvent): boolean {
    const { id, pubkey, kind, created_at } = event;
    const address = addressOf(event);
    if (address) this.#sql.dropOlder.run({ address, at: created_at, id });
    const added = this.#sql.add.run(id, pubkey, kind, created_at, address, JSON.stringify(event));
    if (added.changes === 0) return false;
    for (const [name = '', value = ''] of event.tags) {
      if (!INDEXED_TAGS.includes(name)) continue;
      this.#sql.addTag.run(name + value, kind, created_at, added.lastInsertRowid);
    }
    return true;
  }

  /** Newest first. */
  find(filter: Filter): NostrEvent[] {
    const found: NostrEvent[] = [];
    if (filter.limit === 0) return found;
    const { sql, values } = candidatesFor(filter);
    const candidates = this.#db.prepare(sql);
    for (const { seq = null } of candidates.iterate(...values)) {
      const event = JSON.parse(String(this.#sql.read.get(seq)?.json)) as NostrEvent;
      if (matchFilter(filter, event) && found.push(event) === filter.limit) break;
    }
    return found;
  }

  close(): void {
    this.#db.close();
  }
}
