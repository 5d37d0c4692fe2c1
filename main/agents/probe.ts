import { randomInt } from 'node:crypto';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Clock } from '../platform/clock.ts';
import { removeFolder } from '../platform/folders.ts';
import type { Reason } from '../platform/problem.ts';
import type { Home } from '../home/home.ts';
import type { Box, Sandbox } from '../sandbox/sandbox.ts';
import type { Prompt } from './agent.ts';
import type { TurnResult } from './turn.ts';
import { quoting } from './failures.ts';
import { runsInContainers } from '../sandbox/modes.ts';
import { scratchDir } from '../sandbox/scratch-dir.ts';

const PROBE_FILE = 'probe.txt';
const PROBE_TIMEOUT_MS = 120_000;
const LOOKUP_TIMEOUT_MS = 30_000;
const LONGEST_PROBE_BYTES = 4096;
const PRINT_PLAIN_FILE = `f=${PROBE_FILE}; [ ! -L $f ] && [ -f $f ] && head -c ${LONGEST_PROBE_BYTES} $f`;

export interface ProbeParts {
  sandbox: Sandbox;
  home: Home;
  clock: Clock;
  signal: AbortSignal;
}

export interface ProbeResult extends Pick<TurnResult, 'options' | 'output'> {
  failure?: Reason;
  model?: string;
  /** A probe that failed did so after its model had answered. */
  usedTokens?: boolean;
}

/** Takes the path of a real job, and judges by the file and never by what the agent says. */
export function probeAgent(
  runTurn: (request: Prompt & { box: Box; jobId: string }) => Promise<TurnResult>,
  parts: ProbeParts,
): Promise<ProbeResult> {
  const { clock, signal } = parts;
  const marker = `maxplayer-probe-${clock.now()}-${randomInt(2 ** 40)}`;
  return inScratchBox(parts, async (box, hostDir) => {
    const { failure, lastMessage, usage, options, output } = await runTurn({
      box,
      jobId: marker,
      prompt: `Create a file named ${PROBE_FILE} in the current folder, holding only this line:\n\n${marker}\n\nDo nothing else.`,
      deadline: clock.now() + PROBE_TIMEOUT_MS,
      signal,
      onTranscript() {},
    });
    const usedTokens = Boolean(usage.outputTokens);
    if (failure) return { failure, options, output, usedTokens };
    const written = hostDir
      ? await readPlainFile(join(hostDir, PROBE_FILE))
      : await shell(box, PRINT_PLAIN_FILE, signal);
    if (written.includes(marker)) return { model: usage.model, options };
    const sentence = `The agent answered, but did not write its marker into ${PROBE_FILE}.`;
    return {
      failure: {
        code: 'probe_failed',
        sentence: sentence + quoting(lastMessage),
        fix: 'Check that it is signed in, can reach its model and may write files.',
      },
      usedTokens,
    };
  });
}

/** A container gets no host folder, since its engine may be on another computer. */
async function inScratchBox<T>(
  { sandbox, home }: ProbeParts,
  work: (box: Box, hostDir: string | undefined) => Promise<T>,
): Promise<T> {
  const hostDir = runsInContainers(sandbox.mode) ? undefined : await scratchDir(home);
  try {
    const box = await sandbox.open({ id: `probe-${randomInt(2 ** 40)}`, hostDir });
    return await work(box, hostDir).finally(() => box.close());
  } finally {
    if (hostDir) await removeFolder(hostDir);
  }
}

/** Empty for a link, a pipe or anything else that the agent planted in the file's place. */
async function readPlainFile(path: string): Promise<string> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = await open(path, flags).catch(() => undefined);
  try {
    if (!file || !(await file.stat()).isFile()) return '';
    const { buffer, bytesRead } = await file.read(Buffer.alloc(LONGEST_PROBE_BYTES));
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file?.close();
  }
}

async function shell(box: Box, line: string, signal: AbortSignal): Promise<string> {
  const job = await box.spawn({
    argv: ['sh', '-c', line],
    network: 'none',
    timeoutMs: LOOKUP_TIMEOUT_MS,
    signal,
  });
  job.stdin.end();
  job.stderr.resume();
  const [output] = await Promise.all([text(job.stdout), job.ended]);
  return output;
}
