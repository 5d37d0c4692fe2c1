import type { Clock } from '../platform/clock.ts';
import { reasonOf } from '../platform/problem.ts';
import type { Limits } from '../home/config/config.ts';
import { within } from '../sandbox/job-process.ts';
import type { JobProcess } from '../sandbox/sandbox.ts';
import type { Turn, TurnRequest } from './agent.ts';
import type { Answer } from './conversation.ts';
import { CredentialProxy } from './credential-proxy.ts';
import type { Credentials } from './credentials.ts';
import {
  type Failure,
  failureOfEnding,
  failureOfError,
  failureOfStop,
  quoting,
  STOPPED,
} from './failures.ts';
import type { AgentSpec } from './presets.ts';
import type { TokenBudget } from './token-budget.ts';
import { weigh } from './token-meter.ts';
import { Transcript } from './transcript.ts';

const CANCEL_GRACE_MS = 500;
const EXIT_GRACE_MS = 5000;

export interface Launch {
  spec: AgentSpec;
  argv: string[];
  credentials: Credentials;
  limits: Limits;
}

export interface TurnParts {
  clock: Clock;
  budget: TokenBudget;
  /** May reject with a Problem that says why this agent cannot start. */
  launch: () => Promise<Launch>;
}

interface Outcome {
  failure?: Failure;
  answer?: Answer;
}

/** One agent process, from its start to the end of its whole tree. Never rejects. */
export async function runTurn(request: TurnRequest, parts: TurnParts): Promise<Turn> {
  const { clock, budget } = parts;
  const { jobId, signal, deadline } = request;
  const startedAt = clock.now();
  const unstarted = (failure: Failure) => ({ failure, lastMessage: '', usage: { wallTimeMs: 0 } });
  if (signal.aborted) return unstarted(STOPPED);
  const refusal = budget.refusal(jobId);
  if (refusal) return unstarted(refusal);

  const halt = Promise.withResolvers<Failure>();
  const onAbort = () => halt.resolve(STOPPED);
  signal.addEventListener('abort', onAbort);
  let proxy: CredentialProxy | undefined;
  try {
    const launch = await parts.launch();
    const { routes, exposed } = launch.credentials;
    const transcript = new Transcript(request.onTranscript, exposed);
    proxy = new CredentialProxy({ routes, budget, jobId, onCap: halt.resolve });
    transcript.add('prompt', request.prompt);
    const job = await spawn(request, launch, proxy, deadline - clock.now());
    const { failure, answer } = await attend(job, {
      request,
      launch,
      transcript,
      proxy,
      halted: halt.promise,
    }).finally(() => job.stop());
    await proxy.close();

    const metered = proxy.usage();
    if (!metered && answer) budget.charge(jobId, weigh(answer.tokens));
    return {
      ...(failure && {
        failure: { ...failure, sentence: transcript.hideSecrets(failure.sentence) },
      }),
      lastMessage: transcript.hideSecrets(transcript.lastMessage),
      usage: {
        wallTimeMs: clock.now() - startedAt,
        model: answer?.model,
        ...(metered ?? answer?.tokens),
        costUsd: transcript.costUsd,
      },
    };
  } catch (error) {
    await proxy?.close();
    return unstarted(signal.aborted ? STOPPED : { ...reasonOf(error), code: 'launch_failed' });
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}

function spawn({ box }: TurnRequest, launch: Launch, proxy: CredentialProxy, timeoutMs: number) {
  const { spec, argv, credentials } = launch;
  return box.spawn({
    argv,
    env: { ...spec.preset?.env, ...credentials.env, ...proxy.env },
    trusted: true,
    homeFiles: { ...spec.preset?.homeFiles, ...credentials.homeFiles },
    services: proxy.services,
    network: 'policy',
    timeoutMs,
  });
}

interface Attendance {
  request: TurnRequest;
  launch: Launch;
  transcript: Transcript;
  proxy: CredentialProxy;
  halted: Promise<Failure>;
}

async function attend(job: JobProcess, attendance: Attendance): Promise<Outcome> {
  const { request, launch, transcript, proxy, halted } = attendance;
  job.stderr.setEncoding('utf8').on('data', (text: string) => transcript.add('stderr', text));
  // Loaded while the agent starts, and only by a seat that runs one.
  const { converse } = await import('./conversation.ts');
  const conversation = converse(job, {
    cwd: request.box.workDir,
    prompt: request.prompt,
    transcript,
  });

  async function whenHalted(): Promise<Outcome> {
    const failure = await halted;
    conversation.cancel();
    await within(CANCEL_GRACE_MS, Promise.allSettled([conversation.answer]));
    return { failure };
  }

  async function whenOver(): Promise<Outcome> {
    const answer = await conversation.answer.catch((error: unknown) => ({ error }));
    if (!('error' in answer)) {
      return { answer, failure: failureOfStop(answer.stopReason, transcript.lastMessage) };
    }
    if (!conversation.outputEnded()) {
      return { failure: failureOfError(answer.error, launch.spec, proxy.lastStatus) };
    }
    const ending = await within(EXIT_GRACE_MS, job.ended);
    if (ending) return { failure: failureOfEnding(ending, launch, transcript.stderrTail) };
    const sentence = `The agent closed its output before it answered.${quoting(transcript.stderrTail)}`;
    return { failure: { code: 'agent_crashed', sentence } };
  }

  // A halt that came first decides, whatever the agent answers to being cancelled.
  const halting = whenHalted();
  const over = whenOver();
  const wasHalted = await Promise.race([halted.then(() => true), over.then(() => false)]);
  const outcome = await (wasHalted ? halting : over);
  conversation.close();
  return outcome;
}
