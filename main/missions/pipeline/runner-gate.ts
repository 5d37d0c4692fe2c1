// A runner's setup and gate, in the sandbox.
import { readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { CarriedWork } from '../../git/sources.ts';
import { Problem, problemFrom } from '../../platform/problem.ts';
import type { Box, BoxSpec } from '../../sandbox/sandbox.ts';
import { exitStatusOf, runConfined, whyEnded, writeIntoBox } from '../confined-command.ts';
import type { GateLog } from '../gate-log.ts';
import type { MissionParts } from '../parts.ts';
import type { Runner } from '../../api/views/missions.ts';
import type { NotPassed, Passed, StartSpec } from './plan.ts';
import { stopAtFailedLists } from './strict-shell.ts';

/** For one step of a mission, when a cluster keeps taking its Pod away. */
export const MOST_BOXES = 5;
const LARGEST_COPY_BYTES = 64 * 1024 * 1024;
// For making a checkout and saving the result, beside the time of the commands.
const GIT_ALLOWANCE_MS = 20 * 60_000;

export interface RunnerJob {
  parts: Pick<MissionParts, 'clock' | 'config' | 'delivery'>;
  runner: Runner;
  /** The operator's repository. */
  repoDir: string;
  log: GateLog;
  signal: AbortSignal;
  onRefused: BoxSpec['onRefused'];
}

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();

/** Any part that fails fails the line, also before a `;`, a `|` or an `&&`. */
function shellArgv(line: string): string[] {
  // The sandbox shows the files that are named as arguments, so the line's own follow it.
  const words = [...line.matchAll(/"([^"]*)"|'([^']*)'|([^\s;&|<>()'"]+)/g)];
  const files = words.map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  const named = files.filter((word) => isAbsolute(word) && word.length < 256 && isFile(word));
  return ['bash', '-e', '-o', 'pipefail', '-c', stopAtFailedLists(line), 'bash', ...named];
}

/** For a letter. Scrubbing would remove a whole path, so a program or a script keeps its name. */
export function gateCommandOf({ gate, gate_command: argv }: Runner): string {
  const isProgram = (word: string, index: number) =>
    isAbsolute(word) && (index === 0 || /\.\w+$/.test(word));
  return (
    gate ?? argv.map((word, index) => (isProgram(word, index) ? basename(word) : word)).join(' ')
  );
}

export function checkoutSpec(
  { parts, runner, repoDir }: Pick<RunnerJob, 'parts' | 'runner' | 'repoDir'>,
  base: string,
  carried?: CarriedWork,
): StartSpec {
  return {
    sources: { scope: 'local', base: { kind: 'local', repoDir, oid: base }, carried },
    cacheOwner: `repo:${repoDir}`,
    deadline: parts.clock.now() + 2 * runner.timeout_secs * 1000 + GIT_ALLOWANCE_MS,
  };
}

async function copyFiles({ runner, repoDir, signal }: RunnerJob, box: Box): Promise<void> {
  for (const path of runner.copy_files ?? []) {
    const stats = statSync(join(repoDir, path), { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > LARGEST_COPY_BYTES) {
      const fault = stats ? 'is not a file of at most 64 MiB' : 'is not in the repository’s folder';
      throw new Problem('copy_failed', `${path}, which the runner copies in, ${fault}.`, {
        fix: "Put it there, or take it out of the runner's copy_files.",
      });
    }
    await writeIntoBox(box, path, readFileSync(join(repoDir, path)), signal);
  }
}

async function runStep(job: RunnerJob, box: Box, what: 'setup' | 'gate') {
  const { runner, log, signal } = job;
  const line = runner[what];
  const command = line ?? gateCommandOf(runner);
  if (runner.setup) log.write(`$ ${command}\n`);
  const start = log.position;
  const argv = line ? shellArgv(line) : runner.gate_command;
  const timeoutMs = runner.timeout_secs * 1000;
  const ending = await runConfined(box, { argv, env: runner.env, timeoutMs, signal }, log.write);
  const reason = whyEnded(what, ending, job.parts.config());
  if (!reason) return undefined;
  if (reason.code === 'launch_failed') throw problemFrom(reason);
  const output = ending.cause === 'exit' ? log.tail(start) : undefined;
  return { passed: false, reason, command, exitStatus: exitStatusOf(ending), output } as const;
}

/** Copies the named files in and runs the setup. Returns why that failed, if it did. */
export async function runSetup(job: RunnerJob, box: Box): Promise<NotPassed | undefined> {
  await copyFiles(job, box);
  return job.runner.setup ? runStep(job, box, 'setup') : undefined;
}

/** The setup and then the gate, in a checkout that is made for them and removed afterwards. */
export async function runInCleanCheckout(
  job: RunnerJob,
  checkout: { id: string; base: string; carried?: CarriedWork },
  boxes = 1,
): Promise<Passed | NotPassed> {
  const { parts, signal, onRefused } = job;
  const spec = checkoutSpec(job, checkout.base, checkout.carried);
  const missionId = checkout.id;
  const workspace = await parts.delivery.openWorkspace({ ...spec, missionId, signal, onRefused });
  const { box } = workspace;
  const isWorthAnotherBox = async () =>
    boxes < MOST_BOXES && !signal.aborted && (await box.interruption?.());
  try {
    const failure = (await runSetup(job, box)) ?? (await runStep(job, box, 'gate'));
    if (!failure) return { passed: true };
    if (!(await isWorthAnotherBox())) return failure;
  } catch (error) {
    if (!(await isWorthAnotherBox())) throw error;
  } finally {
    await workspace.close();
    await parts.delivery.forget(missionId);
  }
  job.log.write('The Pod was lost, so this runs again in a new one.\n');
  return runInCleanCheckout(job, checkout, boxes + 1);
}
