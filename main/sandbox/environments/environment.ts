import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { scratchDir } from '../scratch-dir.ts';
import { removeFolder } from '../../platform/folders.ts';
import { Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import type { Home } from '../../home/home.ts';
import { describeEnding } from '../endings.ts';
import type { Network } from '../network/rules.ts';
import type { Ending, Sandbox, SandboxContext } from '../sandbox.ts';
import type { Posture } from './argv.ts';
import type { BaseFiles, CheckContext, CheckFailure, ProvisionFailure } from './types.ts';

const TAIL_BYTES = 8192;

export interface Parts extends SandboxContext {
  sandbox: Sandbox;
  network: Network;
}

export interface Step {
  argv: string[];
  posture: Posture;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface StepResult {
  ending: Ending;
  tail: string;
}

export type Tree = Pick<BaseFiles, 'exportTo'>;

/** One fresh copy of a tree, inside its environment. Steps see what earlier steps left. */
export interface Stage {
  /** Whether the checks posture really has no network. */
  readonly net: 'denied' | 'open';
  /** Set when the tree itself has made the declared environment untrue. */
  readonly fault?: CheckFailure;
  run(step: Step, onOutput: CheckContext['onOutput']): Promise<StepResult>;
  close(): Promise<void>;
}

/** One job's backend. */
export interface Environment {
  provision(base: Tree, context: CheckContext): Promise<void>;
  stage(tree: Tree, context: CheckContext): Promise<Stage>;
  close(): Promise<void>;
}

/** Passes a process's output on as it comes, and keeps only its end. */
export async function follow(
  job: { stdout: Readable; stderr: Readable; ended: Promise<Ending> },
  onOutput?: CheckContext['onOutput'],
): Promise<StepResult> {
  let tail = Buffer.alloc(0);
  const drained = [job.stdout, job.stderr].map((stream) =>
    finished(
      stream.on('data', (chunk: Buffer) => {
        tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
        onOutput?.(chunk);
      }),
    ),
  );
  await Promise.allSettled(drained);
  return { ending: await job.ended, tail: tail.toString() };
}

export function succeeded({ ending }: StepResult): boolean {
  return ending.cause === 'exit' && ending.code === 0;
}

export function provisionProblem(
  code: ProvisionFailure,
  what: string,
  { ending, tail }: StepResult,
  { config }: Pick<Parts, 'config'>,
): Problem<ProvisionFailure> {
  const { sentence, fix } = describeEnding(ending, config().sandbox.limits);
  return new Problem(code, `${what} ${sentence} ${oneLine(tail.slice(-300))}`.trim(), { fix });
}

export async function exportToScratch(tree: Tree, home: Home): Promise<string> {
  const dir = await scratchDir(home);
  try {
    await tree.exportTo(dir);
    return dir;
  } catch (error) {
    await removeFolder(dir);
    throw error;
  }
}
