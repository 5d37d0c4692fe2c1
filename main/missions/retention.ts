import { join } from 'node:path';
import type { Cancel } from '../platform/clock.ts';
import { removeFolder } from '../platform/folders.ts';
import { messageOf, reasonOf } from '../platform/problem.ts';
import { folderBytes } from '../git/folders.ts';
import { OPEN_PHASES } from './letter-rules.ts';
import { filesOf, gateCheckoutOf, type MissionParts } from './parts.ts';
import { addFacts } from './records.ts';

const DAY_MS = 86_400_000;
const AFTER_A_MISSION_MS = 5000;
const WHEN_IDLE_MS = 3_600_000;
const BATCH = 200;

/**
 * A local result that waits for the operator exists nowhere else, so it is never removed. Nor is
 * what a session's running turn goes on from.
 */
const REMOVABLE = `disk_bytes IS NOT NULL AND NOT (kind = 'local' AND phase = 'merge_wait')
  AND NOT EXISTS (SELECT 1 FROM missions later
    WHERE later.offer_id = missions.offer_id AND later.phase IN (SELECT value FROM json_each(:open)))`;

/** Removes ended missions' logs, checkouts and commits by age and by disk budget. Letters stay. */
export class Retention {
  readonly #parts: MissionParts;
  readonly #isBusy: (missionId: string) => boolean;
  #timer?: { due: number; cancel: Cancel };
  #sweeping = Promise.resolve();
  #started = false;

  constructor(parts: MissionParts, isBusy: (missionId: string) => boolean) {
    this.#parts = parts;
    this.#isBusy = isBusy;
  }

  start(): void {
    this.#started = true;
    this.sweepSoon();
  }

  sweepSoon(inMs = AFTER_A_MISSION_MS): void {
    const { clock, log } = this.#parts;
    const due = clock.now() + inMs;
    if (!this.#started || (this.#timer && this.#timer.due <= due)) return;
    this.#timer?.cancel();
    const cancel = clock.after(inMs, () => {
      this.#timer = undefined;
      this.#sweeping = this.#sweeping
        .then(() => this.#sweep())
        .catch((error: unknown) => log.warn(`Old missions were not cleared: ${messageOf(error)}`))
        .then(() => this.sweepSoon(WHEN_IDLE_MS));
    });
    this.#timer = { due, cancel };
  }

  async stop(): Promise<void> {
    this.#started = false;
    this.#timer?.cancel();
    this.#timer = undefined;
    await this.#sweeping;
  }

  async #sweep(): Promise<void> {
    const { store, clock, config, delivery, openSessions } = this.#parts;
    const { retention_days, disk_budget_mb } = config().missions;
    const budget = disk_budget_mb * 1024 * 1024;
    const oldest = clock.now() - retention_days * DAY_MS;
    await this.#measureNew();
    const sum = 'SELECT total(disk_bytes) AS bytes FROM missions WHERE disk_bytes IS NOT NULL';
    let kept = store.get<{ bytes: number }>(sum)?.bytes ?? 0;
    for (let more = true; more && this.#started;) {
      // A parked session's work goes last, and only for want of room.
      const batch = store.all<{
        id: string;
        updated_at: number;
        disk_bytes: number;
        parked: 0 | 1;
      }>(
        `SELECT id, updated_at, disk_bytes,
           coalesce(offer_id, '') IN (SELECT value FROM json_each(:sessions)) AS parked
         FROM missions WHERE ${REMOVABLE} ORDER BY parked, updated_at LIMIT ${BATCH}`,
        { open: JSON.stringify(OPEN_PHASES), sessions: JSON.stringify(openSessions?.() ?? []) },
      );
      const removed = [];
      for (const { id, updated_at, disk_bytes, parked } of batch) {
        if (!this.#started || ((parked || updated_at > oldest) && kept <= budget)) break;
        if (this.#isBusy(id) || !(await this.#remove(id))) continue;
        removed.push(id);
        kept -= disk_bytes;
      }
      more = removed.length > BATCH / 2;
    }
    await delivery.pruneMirrors(Math.max(0, budget - kept));
  }

  /** Each mission is measured once, after it ends. */
  async #measureNew(): Promise<void> {
    const { store, home, delivery } = this.#parts;
    const sql = 'SELECT id FROM missions WHERE disk_bytes IS NOT NULL AND disk_bytes = 0';
    // Missions on one repository share its packs, by hard links.
    const counted = new Set<number>();
    for (const { id } of store.all<{ id: string }>(sql)) {
      if (!this.#started || this.#isBusy(id)) continue;
      let bytes = 1;
      for (const dir of [filesOf(home, id).dir, join(home.workDir, id), delivery.repo(id).gitDir]) {
        bytes += await folderBytes(dir, counted);
      }
      store.run('UPDATE missions SET disk_bytes = ? WHERE id = ?', bytes, id);
    }
  }

  async #remove(id: string): Promise<boolean> {
    const { store, home, delivery, log } = this.#parts;
    try {
      await delivery.forget(id);
      await delivery.forget(gateCheckoutOf(id));
      await removeFolder(filesOf(home, id).dir);
    } catch (error) {
      log.warn(`The files of mission ${id} could not be removed (${reasonOf(error).code}).`);
      return false;
    }
    store.transaction(() => {
      addFacts(store, id, { purged: true });
      store.run('UPDATE missions SET disk_bytes = NULL WHERE id = ?', id);
    });
    return true;
  }
}
