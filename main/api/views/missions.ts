// What the window and the CLI see of missions. Plain JSON; times are epoch milliseconds.
import type { TranscriptEntry } from './agents.ts';
import type { Reason } from '../../platform/problem.ts';
import type { FileChange } from './git.ts';
import type { Usage } from '../../protocol/job.ts';
import type { Candidate, Letter, Phase, Scope } from './letters.ts';

/** An `imported` chain was read from a file: it is a record, and nothing can be done to it here. */
export type MissionKind = 'market' | 'local' | 'imported';

/** What a live mission is doing at this moment. */
export type Activity = 'queued' | 'preparing' | 'agent' | 'gate' | 'delivering';

export type MissionAction = 'stop' | 'retry' | 'dismiss' | 'archive' | 'land' | 'export' | 'grade';

/** The seat's word on the trade that owns a market mission. */
export interface TradeNote {
  state: string;
  paidSats?: number;
}

export interface MissionCard {
  id: string;
  kind: MissionKind;
  /** The task's first line, as inert text. */
  title: string;
  /** Its title, transcript and diff must stay out of notifications and reports. */
  confidential: boolean;
  phase: Phase;
  /** The newest letter: block, seat, capability, runner, verdict, gate, receipt and tokens. */
  head: Letter;
  activity?: Activity;
  /** Why it failed. */
  reason?: Reason;
  startedAt: number;
  /** When the work ended. Elapsed time stops here. */
  endedAt?: number;
  deadline?: number;
  dismissed: boolean;
  offerId?: string;
  trade?: TradeNote;
  actions: MissionAction[];
}

export interface MissionQuery {
  phases?: Phase[];
  kind?: MissionKind;
  offset?: number;
  /** 50 unless given; at most 500. */
  limit?: number;
}

/** Failures that are not dismissed come first, then the latest update. */
export interface MissionPage {
  cards: MissionCard[];
  /** How many match the query. */
  total: number;
  /** Of all missions. */
  counts: Record<Phase, number>;
}

export interface LetterView {
  id: string;
  /** The whole SHA-256 of the line. */
  digest: string;
  letter: Letter;
}

export interface MissionDetail extends MissionCard {
  task: string;
  letters: LetterView[];
  usage?: Usage;
  /** The operator's repository, for a local mission. */
  workspace?: string;
  targetBranch?: string;
  baseCommit?: string;
  resultCommit?: string;
  /** An answer that was delivered as text. */
  answer?: string;
  /** What may still hold the payment (V2.22). */
  reviewRisks: Reason[];
  /** The branch that landing made. */
  landedBranch?: string;
  retryOf?: string;
  /** Retention has removed its logs. */
  purged: boolean;
  /** Set when a stored letter no longer matches its digest or its neighbours. */
  damage?: Reason;
}

/** Pass `next` as the following offset. `more` says that there is more to read right now. */
interface Slice {
  next: number;
  more: boolean;
}

export interface TranscriptSlice extends Slice {
  entries: TranscriptEntry[];
}

export interface LogSlice extends Slice {
  text: string;
}

export interface MissionDiff {
  files: FileChange[];
  /** A unified git diff, less the two reserved paths. */
  patch: string;
  truncated: boolean;
}

export interface RedProof {
  against: 'test_changes' | 'foil';
  outcome: 'red' | 'green' | 'inconclusive';
  sentence: string;
  /** The tests that failed on an assertion. */
  failedTests: string[];
  exitStatus?: number;
  artifactHash?: string;
}

export interface Grade {
  missionId: string;
  lineage: { ok: boolean; sentence: string; baseCommit?: string; resultCommit?: string };
  files: (FileChange & { isTest: boolean })[];
  linesAdded: number;
  linesRemoved: number;
  /** What a reviewer should look at, such as changed tests. */
  flags: Reason[];
  gate?: NonNullable<Letter['gate']> & { logMatches?: boolean };
  redProof?: RedProof;
  notChecked: string[];
  markdown: string;
}

/** `foil` names a commit, branch or tag of the mission's repository. */
export interface GradeRequest {
  redProof?: boolean;
  foil?: string;
}

export interface LocalRequest {
  runnerId: string;
  /** An absolute path. */
  workspace: string;
  packet: string;
}

/** One `[[runner]]` of runners.toml, with its defaults. It has either `command` or `agent`. */
export interface Runner {
  id: string;
  capability: 'build-runner' | 'naming-runner' | 'hand-runner';
  command?: string[];
  agent?: string;
  gate_command: string[];
  workspace_allowlist: string[];
  timeout_secs: number;
}

/** `runners` is empty when the file has a `problem`. */
export interface RunnersView {
  runners: Runner[];
  problem?: Reason;
}

export interface ImportReport {
  missions: number;
  letters: number;
  /** Letters that were already here. */
  duplicates: number;
}

/** What the confirmation shows, for landing and for archiving. */
export interface LandingPreview {
  missionId: string;
  /** Pass it back: a landing is refused if the chain has moved on since. */
  headLetterId: string;
  candidate?: Candidate;
  presentScope: Scope;
  /** Every effect that landing will have, in plain sentences. */
  effects: string[];
  /** Why it cannot land. */
  refusal?: Reason;
}

export interface Landed {
  missionId: string;
  storeVersion: number;
  branch?: string;
}

export interface CleanExport {
  branch: string;
  commit: string;
}
