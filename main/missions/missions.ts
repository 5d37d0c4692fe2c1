import { explain, problemFrom, type Reason, reasonOf } from '../platform/problem.ts';
import { readLines } from './capped-file.ts';
import { type CardSources, listMissions, missionDetail } from './cards.ts';
import { LiveRuns } from './live-runs.ts';
import { gradeOf, requireGradable } from './grade.ts';
import { OPEN_PHASES, refuseIf } from './letter-rules.ts';
import { exportLetters, importLetters } from './letter-files.ts';
import { openLocalMission, runLocalMission } from './local-mission.ts';
import { failedOutcome, openMarketMission, runMarketMission } from './market-mission.ts';
import type { MarketMissions, MarketOrder, MarketOutcome } from './market-order.ts';
import { LetterWriter } from './letter-writer.ts';
import { filesOf, type MissionParts } from './parts.ts';
import { recordOf, termsOf } from './records.ts';
import { runRedProof } from './red-proof.ts';
import { diffOf, exportClean } from './result.ts';
import { Retention } from './retention.ts';
import { saveRunners, viewRunners } from './runners.ts';
import { readTranscript } from './transcript.ts';
import type { GradeRequest, LocalRequest, LogSlice, MissionQuery, Runner } from './views.ts';

const STOPPED: Reason = { code: 'stopped', sentence: 'The operator stopped this mission.' };
const INTERRUPTED: Reason = {
  code: 'interrupted',
  sentence: 'Boxseat ended without warning while this was running.',
  fix: "Retry it. What the agent had written stays in the home's work folder until retention removes it.",
};

/** The one engine, for the seat's jobs and the operator's own. It cannot land anything. */
export class Missions implements MarketMissions {
  readonly #parts: MissionParts;
  readonly #engine: LiveRuns;
  readonly #retention: Retention;
  readonly #cards: CardSources;

  constructor(parts: MissionParts) {
    this.#parts = parts;
    this.#engine = new LiveRuns(parts, () => this.#retention.sweepSoon());
    this.#retention = new Retention(parts, (id) => this.#engine.runOf(id) !== undefined);
    this.#cards = { ...parts, activityOf: (id) => this.#engine.runOf(id)?.activity };
  }

  /** Closes local missions that an earlier process left running. The seat resumes its own. */
  start({ runQueued = true } = {}): void {
    this.#engine.start();
    const open = this.#parts.store.all<{ id: string; phase: string }>(
      `SELECT id, phase FROM missions
       WHERE phase IN (SELECT value FROM json_each(?)) AND kind = 'local' ORDER BY rowid`,
      JSON.stringify(OPEN_PHASES),
    );
    for (const { id, phase } of open) {
      if (this.#engine.runOf(id)) continue;
      if (phase !== 'judging') this.abandon(id, INTERRUPTED);
      else if (runQueued) this.#launchLocal(id);
    }
    this.#retention.start();
  }

  /** Market missions stay resumable and queued ones stay queued. A running local one fails. */
  async stop(): Promise<void> {
    await Promise.all([this.#retention.stop(), this.#engine.stop()]);
  }

  openMarketMission(order: MarketOrder): string {
    return openMarketMission(this.#parts, order);
  }

  async runMarketMission(id: string): Promise<MarketOutcome> {
    const { outcome } = recordOf(this.#parts.store, id).facts;
    return outcome ?? this.#engine.launch(id, runMarketMission);
  }

  abandon(id: string, reason: Reason): void {
    const { store } = this.#parts;
    const { kind, phase } = recordOf(store, id);
    if (kind === 'imported' || !OPEN_PHASES.includes(phase)) return;
    const letterWriter = new LetterWriter(this.#parts, id);
    const outcome = kind === 'market' ? failedOutcome(letterWriter, reason) : undefined;
    letterWriter.tell({ phase: 'failed', reason }, { outcome });
    store.afterCommit(() => this.#engine.abort(id, problemFrom(reason)));
  }

  /** Returns the new mission's id once it is recorded. It runs when a slot is free. */
  compose(request: LocalRequest): string {
    return this.#queue(request);
  }

  /** A new mission from the same packet, on the repository and the runner as they are now. */
  retry(id: string): string {
    const { store } = this.#parts;
    const { runner, workspace, packet } = termsOf(store, id, 'local');
    const latest = recordOf(store, id).facts.retriedAs ?? id;
    const isOpen = OPEN_PHASES.includes(recordOf(store, latest).phase);
    refuseIf(isOpen, 'already_running', `This packet is already running, as ${latest}.`);
    return this.#queue({ runnerId: runner.id, workspace, packet }, id);
  }

  /** Resolves when the mission has no run, and its folders are put away. */
  finished(id: string): Promise<void> {
    return this.#engine.closed(id);
  }

  async stopMission(id: string): Promise<void> {
    this.#engine.abort(id, problemFrom(STOPPED));
    await this.finished(id);
    this.abandon(id, STOPPED);
  }

  dismiss(id: string): void {
    const { store } = this.#parts;
    store.run('UPDATE missions SET on_top = 0 WHERE id = ?', recordOf(store, id).id);
    store.changed('missions', id);
  }

  list(query?: MissionQuery) {
    return listMissions(this.#cards, query);
  }

  detail(id: string) {
    return missionDetail(this.#cards, id);
  }

  async transcript(id: string, offset = 0) {
    const { store, home } = this.#parts;
    return readTranscript(filesOf(home, recordOf(store, id).id).transcript, offset);
  }

  async gateLog(id: string, offset = 0): Promise<LogSlice> {
    const { store, home, redact } = this.#parts;
    const hasEnded = !OPEN_PHASES.includes(recordOf(store, id).phase);
    const slice = await readLines(filesOf(home, id).gateLog, offset, hasEnded);
    return { ...slice, text: redact(slice.text) };
  }

  diff(id: string) {
    return diffOf(this.#parts, id);
  }

  async grade(id: string, { redProof, foil }: GradeRequest = {}) {
    const revision = foil?.trim() || undefined;
    if (redProof || revision) {
      requireGradable(recordOf(this.#parts.store, id));
      await this.finished(id);
      await this.#engine.launch(id, (run) => runRedProof(run, revision));
      await this.finished(id);
    }
    return gradeOf(this.#parts, id);
  }

  exportClean(id: string, repoDir?: string) {
    return exportClean(this.#parts, id, repoDir);
  }

  runners() {
    return viewRunners(this.#parts.home);
  }

  saveRunners(runners: Runner[]) {
    return saveRunners(this.#parts.home, runners);
  }

  exportLetters(file: string, ids?: string[]) {
    return exportLetters(this.#parts.store, file, ids);
  }

  importLetters(file: string) {
    return importLetters(this.#parts.store, file);
  }

  #queue(request: LocalRequest, retryOf?: string): string {
    this.#engine.requireRunning();
    const id = openLocalMission(this.#parts, request, retryOf);
    this.#launchLocal(id);
    return id;
  }

  #launchLocal(id: string): void {
    this.#engine.launch(id, runLocalMission).catch((error: unknown) => {
      this.#parts.log.warn(
        `The end of mission ${id} was not recorded: ${explain(reasonOf(error))}`,
      );
    });
  }
}

export function createMissions(parts: MissionParts): Missions {
  return new Missions(parts);
}
