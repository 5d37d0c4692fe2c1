import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { Listeners } from '../../platform/listeners.ts';
import { Problem } from '../../platform/problem.ts';
import { migrate, requireReadableFormat } from './migrations.ts';
import { explainSqliteError } from './sqlite-errors.ts';
import type { StoreTopic } from '../../api/events.ts';

export type Topic = StoreTopic;

export interface Change {
  topic: Topic;
  id?: string;
}

/** Positional values, or one object of named ones. */
type Bindings = SQLInputValue[] | [Record<string, SQLInputValue>];

/** The home's one SQLite database. Each area keeps its own queries; this runs them. */
export class Store {
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly #changes = new Listeners<Change>();
  #effects: (() => void)[] = [];
  #undos: (() => void)[] = [];
  #depth = 0;

  /** The change feed. It speaks only after a commit. */
  readonly onChange = this.#changes.add;

  /** A read-only store works beside the process that holds the home. */
  constructor(path: string, { readOnly = false } = {}) {
    this.#db = explained(() => new DatabaseSync(path, { readOnly }));
    try {
      explained(() => {
        this.#db.exec('PRAGMA busy_timeout = 5000');
        requireReadableFormat(this.#db, readOnly);
        if (readOnly) return;
        this.#db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
        this.#db.exec('PRAGMA secure_delete = ON');
        migrate(this.#db, path);
      });
    } catch (error) {
      this.#db.close();
      throw error;
    }
  }

  get<Row>(sql: string, ...bindings: Bindings): Row | undefined {
    return explained(() => this.#prepare(sql).get(...(bindings as never[]))) as Row | undefined;
  }

  all<Row>(sql: string, ...bindings: Bindings): Row[] {
    return explained(() => this.#prepare(sql).all(...(bindings as never[]))) as Row[];
  }

  /** Returns how many rows changed. Outside a transaction it is a transaction of its own. */
  run(sql: string, ...bindings: Bindings): number {
    if (this.#depth === 0) return this.transaction(() => this.run(sql, ...bindings));
    return Number(explained(() => this.#prepare(sql).run(...(bindings as never[]))).changes);
  }

  /** `work` must not await. A nested transaction that throws is undone alone. */
  transaction<T>(work: () => T): T {
    const outermost = this.#depth === 0;
    const effectsBefore = this.#effects.length;
    const undosBefore = this.#undos.length;
    this.#exec(outermost ? 'BEGIN IMMEDIATE' : 'SAVEPOINT nested');
    this.#depth++;
    let result: T;
    try {
      result = work();
      if (result instanceof Promise) throw new Problem('bug', 'A transaction cannot await.');
      this.#exec(outermost ? 'COMMIT' : 'RELEASE nested');
    } catch (error) {
      this.#effects.length = effectsBefore;
      this.#rollBack(outermost);
      for (const undo of this.#undos.splice(undosBefore)) undo();
      throw error;
    } finally {
      this.#depth--;
    }
    if (outermost) this.#runEffects();
    return result;
  }

  /** Runs an effect once what was recorded is durable, and never if it is undone. */
  afterCommit(effect: () => void): void {
    if (this.#depth === 0) effect();
    else this.#effects.push(effect);
  }

  /** Takes back something in memory if the transaction that it belongs to is undone. */
  ifUndone(undo: () => void): void {
    if (this.#depth > 0) this.#undos.push(undo);
  }

  changed(topic: Topic, id?: string): void {
    this.afterCommit(() => this.#changes.emit({ topic, id }));
  }

  /** A single named JSON value, for state too small to deserve a table. */
  fact<T>(name: string): T | undefined {
    const row = this.get<{ value: string }>('SELECT value FROM facts WHERE name = ?', name);
    return row && (JSON.parse(row.value) as T);
  }

  /** Undefined removes the fact. */
  setFact(name: string, value: unknown): void {
    if (value === undefined) this.run('DELETE FROM facts WHERE name = ?', name);
    else this.run('INSERT OR REPLACE INTO facts VALUES (?, ?)', name, JSON.stringify(value));
  }

  /** Writes a consistent copy of the whole database to a new file. */
  copyTo(path: string): void {
    explained(() => this.#db.prepare('VACUUM INTO ?').run(path));
  }

  close(): void {
    this.#db.close();
  }

  #runEffects(): void {
    const effects = this.#effects;
    this.#effects = [];
    this.#undos = [];
    // Each effect belongs to something that is now recorded, so one failure must not drop the rest.
    const failures: unknown[] = [];
    for (const effect of effects) {
      try {
        effect();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  #rollBack(outermost: boolean): void {
    try {
      this.#db.exec(outermost ? 'ROLLBACK' : 'ROLLBACK TO nested; RELEASE nested');
    } catch {
      // After a disk error SQLite has already rolled back by itself.
    }
  }

  #exec(sql: string): void {
    explained(() => this.#prepare(sql).run());
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

function explained<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw explainSqliteError(error);
  }
}
