import { explain, problemFrom, type Reason, reasonOf } from '../platform/problem.ts';
import { readLines } from './capped-file.ts';
import { type CardSources, listMissions, missionDetail, paidMissions } from './cards.ts';
import { LiveRuns } from './live-runs.ts';
import { gradeOf, requireGradable } from './grade.ts';
import { OPEN_PHASES, refuseIf } from './letter-rules.ts';
import { exportLetters, importLetters } from './letter-files.ts';
import { openLocalMission, runLocalMission } from './local-mission.ts';
import { openMarketMission, runMarketMission, saveAbandoned } from './market-mission.ts';
import type { MarketMissions, MarketOrder, MarketOutcome } from './market-order.ts';
import { LetterWriter } from './letter-writer.ts';
import { filesOf, type MissionParts } from './parts.ts';
import { GateTrials } from './gate-trial.ts';
import { openAttempts, openFollowUp, openGateRun, openRetry } from './local-requests.ts';
import { failedOutcome } from './pipeline/market-plan.ts';
import { dismiss, recordOf, savedCommit } from './records.ts';
import { runRedProof } from './red-proof.ts';
import { diffOf, exportClean } from './result.ts';
import { Retention } from './retention.ts';
import type { Run } from './run.ts';
import { saveRunners, viewRunners } from './runners.ts';
import { readTranscript } from './transcript.ts';
import type {
  Attempts,
  ExportChoices,
  FollowUp,
  GradeRequest,
  LocalRequest,
  LogSlice,
  MissionQuery,
  Runner,
} from '../api/views/missions.ts';

const STOPPED: Reason = { code: 'stopped', sentence: 'The operator stopped this mission.' };

/** The one engine, for the seat's jobs and the operator's own. It cannot land anything. */
export class Missions implements MarketMissions {
  readonly trials: GateTrials;
  readonly #parts: MissionParts;
  readonly #engine: LiveRuns;
  readonly #retention: Retention;
  readonly #cards: CardSources;

  constructor(parts: MissionParts) {
    this.#parts = parts;
    this.trials = new GateTrials(parts);
    this.#engine = new LiveRuns(parts, (run) => {
      this.#retention.sweepSoon();
      if (run.activity === 'proving') parts.store.changed('missions', run.id);
    });
    this.#retention = new Retention(parts, (id) => this.#engine.runOf(id) !== undefined);
    this.#cards = { ...parts, activityOf: (id) => this.#engine.runOf(id)?.activity };
  }

  /** Saves and closes the local missions that a crash left running. The seat resumes its own. */
  start({ runQueued = true } = {}): void {
    this.#engine.start();
    const open = this.#parts.store.all<{ id: string; phase: string }>(
      `SELECT id, phase FROM missions
       WHERE phase IN (SELECT value FROM json_each(?)) AND kind = 'local' ORDER BY rowid`,
      JSON.stringify(OPEN_PHASES),
    );
    for (const { id, phase } of open) {
      if (!this.#engine.runOf(id) && (runQueued || phase !== 'judging'))
        this.#launch(id, runLocalMission);
    }
    this.#retention.start();
  }

  /** Market missions stay resumable and queued ones stay queued. A running local one fails. */
  async stop(): Promise<void> {
    await Promise.all([this.#retention.stop(), this.#engine.stop(), this.trials.stop()]);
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
    store.afterCommit(() => {
      const { hasCheckout, savedTree } = recordOf(store, id).facts;
      if (this.#engine.runOf(id)) this.#engine.abort(id, problemFrom(reason));
      else if (kind === 'market' && (hasCheckout || savedTree)) this.#launch(id, saveAbandoned);
    });
  }

  savedCommit(id: string): string | undefined {
    return savedCommit(recordOf(this.#parts.store, id));
  }

  /** Returns the new mission's id once it is recorded. It runs when a slot is free. */
  compose(request: LocalRequest): string {
    return this.#queue(() => openLocalMission(this.#parts, request));
  }

  composeAttempts(request: LocalRequest & Attempts): string[] {
    this.#engine.requireRunning();
    const ids = openAttempts(this.#parts, request);
    for (const id of ids) this.#launch(id, runLocalMission);
    return ids;
  }

  retry(id: string): string {
    return this.#queue(() => openRetry(this.#parts, id));
  }

  followUp(request: FollowUp): string {
    return this.#queue(() => openFollowUp(this.#parts, request));
  }

  runGateAgain(id: string): string {
    return this.#queue(() => openGateRun(this.#parts, id));
  }

  /** Resolves when the mission has no run, and its folders are put away. */
  finished(id: string): Promise<void> {
    return this.#engine.closed(id);
  }

  async stopMission(id: string): Promise<void> {
    this.#engine.abort(id, problemFrom(STOPPED));
    await this.finished(id);
    this.abandon(id, STOPPED);
    await this.finished(id);
  }

  dismiss(id: string): void {
    dismiss(this.#parts.store, id);
  }

  list(query?: MissionQuery) {
    return listMissions(this.#cards, query);
  }

  paid() {
    return paidMissions(this.#cards);
  }

  detail(id: string) {
    return missionDetail(this.#cards, id);
  }

  async transcript(id: string, offset = 0) {
    const { store, home } = this.#parts;
    return readTranscript(filesOf(home, recordOf(store, id).id).transcript, offset);
  }

  async gateLog(
    id: string,
    offset = 0,
    log: 'gateLog' | 'proofLog' = 'gateLog',
  ): Promise<LogSlice> {
    const { store, home, redact } = this.#parts;
    const hasEnded = !OPEN_PHASES.includes(recordOf(store, id).phase) && !this.#engine.runOf(id);
    const slice = await readLines(filesOf(home, id)[log], offset, hasEnded);
    return { ...slice, text: redact(slice.text) };
  }

  diff(id: string) {
    return diffOf(this.#parts, id);
  }

  async grade(id: string, { redProof, foil }: GradeRequest = {}) {
    const revision = foil?.trim() || undefined;
    if (redProof || revision) {
      requireGradable(recordOf(this.#parts.store, id));
      const isProving = this.#engine.runOf(id)?.activity === 'proving';
      refuseIf(isProving, 'already_running', 'A red proof of this mission is already running.');
      await this.finished(id);
      await this.#engine.launch(id, (run) => runRedProof(run, revision));
      await this.finished(id);
    }
    return gradeOf(this.#parts, id);
  }

  exportClean(id: string, choices?: ExportChoices) {
    return exportClean(this.#parts, id, choices);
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

  #queue(open: () => string): string {
    this.#engine.requireRunning();
    const id = open();
    this.#launch(id, runLocalMission);
    return id;
  }

  #launch(id: string, work: (run: Run) => Promise<void>): void {
    this.#engine.launch(id, work).catch((error: unknown) => {
      this.#parts.log.warn(
        `The end of mission ${id} was not recorded: ${explain(reasonOf(error))}`,
      );
    });
  }
}

export function createMissions(parts: MissionParts): Missions {
  return new Missions(parts);
}
