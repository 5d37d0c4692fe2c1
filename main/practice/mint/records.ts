import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/** The mint's memory: JSON values by key, in a folder or for this process only. */
export class Records {
  readonly #db: DatabaseSync;

  constructor(dir?: string) {
    if (dir) mkdirSync(dir, { recursive: true, mode: 0o700 });
    this.#db = new DatabaseSync(dir ? join(dir, 'mint.sqlite') : ':memory:');
    this.#db.exec('PRAGMA journal_mode = WAL');
    this.#db.exec('CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, value TEXT NOT NULL)');
  }

  get<Value>(key: string): Value | undefined {
    const row = this.#db.prepare('SELECT value FROM records WHERE key = ?').get(key);
    return row && (JSON.parse(String(row.value)) as Value);
  }

  set(key: string, value: unknown): void {
    this.#db
      .prepare('INSERT OR REPLACE INTO records VALUES (?, ?)')
      .run(key, JSON.stringify(value));
  }

  /** A refusal half-way through leaves nothing behind. */
  atomically<T>(work: () => T): T {
    this.#db.exec('SAVEPOINT work');
    try {
      return work();
    } catch (error) {
      this.#db.exec('ROLLBACK TO work');
      throw error;
    } finally {
      this.#db.exec('RELEASE work');
    }
  }

  close(): void {
    this.#db.close();
  }
}
