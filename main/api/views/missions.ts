// What the window and the CLI see of missions. Plain JSON; times are epoch milliseconds.
import type { TranscriptEntry } from './agents.ts';
import type { Reason } from '../../platform/problem.ts';
import type { FileChange } from './git.ts';
import type { Placement } from './sandbox.ts';
import type { Usage } from '../../protocol/job.ts';
import type { Candidate, Letter, Phase, Scope } from './letters.ts';

/** An `imported` chain was read from a file: it is a record, and nothing can be done to it here. */
export type MissionKind = 'market' | 'local' | 'imported';

/** What a live mission is doing at this moment. */
export type Activity = 'queued' | 'preparing' | 'agent' | 'gate' | 'delivering' | 'proving';

export type MissionAction =
  | 'stop'
  | 'retry'
  | 'follow_up'
  | 'run_gate'
  | 'dismiss'
  | 'archive'
  | 'land'
  | 'export'
  | 'grade'
  | 'remove';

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
  /** Imported missions match only if `kind` asks for them. */
  phases?: Phase[];
  kind?: MissionKind;
  offset?: number;
  /** 50 unless given; at most 500. */
  limit?: number;
}

/** Running missions, the newest failures and what waits to land come first; then the latest update. */
export interface MissionPage {
  cards: MissionCard[];
  /** How many match the query. */
  total: number;
  /** Of all of this seat's own missions, less the failures that are dismissed. */
  counts: Record<Phase, number>;
  imported: number;
}

export interface LetterView {
  id: string;
  /** The whole SHA-256 of the line. */
  digest: string;
  letter: Letter;
}

/** A host that the sandbox's network rule kept the mission from reaching. */
export interface RefusedHost {
  host: string;
  port: number;
  /** `private` is an address on this computer or its LAN. */
  why: 'not_listed' | 'private';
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
  /** The base declares checks, which were left out. */
  unchecked?: Reason;
  /** Build leftovers that were left out of the result. */
  leftovers: { path: string; what: string }[];
  refusedHosts: RefusedHost[];
  placement?: Placement;
  /** The branch that landing made. */
  landedBranch?: string;
  retryOf?: string;
  /** The mission that this one goes on from, and the latest that goes on from this one. */
  continues?: string;
  continuedAs?: string;
  /** All the missions that were started together on this task, if there were several. */
  attempts?: string[];
  /** The agent that did the work. Absent for a runner's own command, and if only the gate ran. */
  agent?: string;
  /** As they were asked for, to run it again. */
  chosenAgent?: string;
  includeUncommitted?: boolean;
  /** No agent ran: the result of `continues` only went through the gate. */
  gateOnly?: boolean;
  /** How often a red gate went back to the agent. */
  repairs: number;
  /** The end of the log of a gate or setup that failed, and where all of it is. */
  failedLog?: { tail: string; path: string };
  redProof?: RedProof;
  /** A red proof is running. */
  isProving: boolean;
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
  /** The patch ends before the last file. */
  truncated: boolean;
  /** Places in `files` of those that the patch shows only in part. */
  cutFiles: number[];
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
  /** In place of the runner's own agent or command. */
  agent?: string;
  /** The branch that is checked out, if absent. */
  baseBranch?: string;
  /** The work starts from the files as they are, and the result includes those changes. */
  includeUncommitted?: boolean;
}

/** One mission for each agent and attempt, to be compared. */
export interface Attempts {
  agents?: string[];
  attempts?: number;
}

export interface LineComment {
  path: string;
  /** In the result, or in the base if the change removed it. */
  line: number;
  isRemoved: boolean;
  code: string;
  text: string;
}

export interface FollowUp {
  id: string;
  packet: string;
  comments?: LineComment[];
}

export interface GateSuggestion {
  setup?: string;
  gate: string;
  /** The files that it was guessed from. */
  from: string[];
}

export interface RepositoryView {
  /** Its top folder, with links resolved. */
  path: string;
  /** What is checked out. Absent when that is no branch. */
  branch?: string;
  branches: string[];
  uncommitted: { total: number; first: string[] };
  /** The runners that may work there. */
  runnerIds: string[];
  suggestion?: GateSuggestion;
}

export interface GateTrialView {
  isRunning: boolean;
  failure?: Reason;
  /** The end of it. */
  output: string;
  refusedHosts: RefusedHost[];
}

/** One `[[runner]]` of runners.toml, with its defaults. It has either `command` or `agent`. */
export interface Runner {
  id: string;
  capability: 'build-runner' | 'naming-runner' | 'hand-runner';
  command?: string[];
  agent?: string;
  /** A shell line that runs before the agent, and again before the gate. */
  setup?: string;
  /** A shell line. A runner has this or `gate_command`, which runs without a shell. */
  gate?: string;
  gate_command: string[];
  /** For the agent, the setup and the gate. */
  env?: Record<string, string>;
  /** Files that git ignores, copied in from the repository's folder. */
  copy_files?: string[];
  /** How often a red gate goes back to the agent. 2 if absent. */
  repairs?: number;
  workspace_allowlist: string[];
  timeout_secs: number;
}

/** While the file has a `problem`, `runners` are the last that this seat could read. */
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
  /** What gets past the refusal: new evidence from the gate, or the agent's help with a conflict. */
  remedy?: 'run_gate' | 'resolve';
  /** The commit's message, which the operator may edit. Absent if landing makes no commit. */
  message?: string;
}

export interface Landed {
  missionId: string;
  storeVersion: number;
  branch?: string;
}

export interface ExportChoices {
  /** A market mission needs one. A local one goes to its own repository without it. */
  repoDir?: string;
  /** Also into a repository that shares no history with the work. */
  anyway?: boolean;
  message?: string;
}

export interface CleanExport {
  branch: string;
  commit: string;
}
