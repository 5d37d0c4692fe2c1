// All that differs between a market job and a task of the operator's own.
import type { CarriedWork } from '../../git/sources.ts';
import type { CommitPlan, Workspace, WorkspaceSpec } from '../../git/workspace.ts';
import type { Reason } from '../../platform/problem.ts';
import type { GateLog } from '../gate-log.ts';
import type { Scope } from '../letter.ts';
import type { MarketOutcome } from '../market-order.ts';
import type { GateRun } from '../records.ts';

export interface Passed {
  passed: true;
  attestation?: string;
}

export interface NotPassed {
  passed: false;
  reason: Reason;
  command: string;
  /** -1 if it was ended from outside. Absent if it gave no answer at all. */
  exitStatus?: number;
  /** The end of its output. Only a gate that exited by itself says anything about the work. */
  output?: string;
}

export interface Gate {
  command: string;
  /** Checks a clean checkout of the tree, and never the agent's own folder. */
  run(tree: string): Promise<Passed | NotPassed>;
}

export interface TurnEnd {
  failure?: Reason;
  lastMessage: string;
  /** The agent went on with a saved conversation. */
  resumed?: boolean;
}

export type StartSpec = Omit<WorkspaceSpec, 'missionId' | 'signal' | 'onRefused'> & {
  sources: { carried?: CarriedWork };
};

/** Where the work comes from. */
export interface Source {
  /** The mission whose costs and caps this one shares. */
  readonly billedTo?: string;
  task: string;
  /** Absent for a mission that only runs the gate on earlier work. */
  agent?: { id: string } | { command: string[] };
  env?: Record<string, string>;
  /** How often a red gate goes back to the agent. */
  repairs: number;
  /** Names the gate without opening it, where that is possible. */
  gateCommand?: string;
  /** When the agent is stopped and its work taken as it is. Without it, running late is a failure. */
  agentDeadline?: number;
  /** What an agent that has lost its conversation is told of it, in place of the earlier tasks. */
  history?(): string | false;
  /** Hears how each of the agent's turns ended. */
  heard?(end: TurnEnd): void;
  /** When a step that starts now must end. Throws if no time is left. */
  stepDeadline(): number;
  /** Pins what the work starts from. */
  start(): Promise<StartSpec>;
  /** Makes the agent's folder ready to build and test in. */
  setUp(workspace: Workspace): Promise<void>;
  openGate(log: GateLog): Promise<Gate | undefined>;
  /** What the agent is told after the task. */
  notes(): (string | false | undefined)[];
}

export interface Objections {
  /** The work cannot go out with these. */
  faults: Reason[];
  /** It can go out with these, but is better without. */
  risks: Reason[];
}

export type Result = { gate: GateRun } & ({ answer: string } | { commit: string });

/** Where the result goes. */
export interface WorkDestination {
  /** Someone waits for the result, so the mission goes on after a restart without being asked. */
  resumes: boolean;
  /** What to do when no file changed: give an answer, or go on with the folder as it now is. */
  withoutChanges(lastMessage: string, workspace: Workspace): Promise<{ answer: string } | void>;
  review(tree: string): Promise<Objections>;
  commitPlan(): CommitPlan;
  /** The receiver's own verification of a commit, as text for the gate's log. */
  verify(commit: string, attestation: string | undefined): Promise<string>;
  /** `workspace` is absent when the result was made before a restart. */
  deliver(result: Result, workspace?: Workspace): Promise<Delivered>;
  /** What the receiver is told of a failure. */
  failed(reason: Reason): MarketOutcome | undefined;
}

export interface Delivered {
  scope: Scope;
  outcome?: MarketOutcome;
}

export interface Plan {
  source: Source;
  destination: WorkDestination;
}
