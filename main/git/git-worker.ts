import type { Duplex } from 'node:stream';
import { helperScript, nodeRuntime } from '../platform/app-files.ts';
import { Problem, problemFrom } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Limits } from '../home/config/config.ts';
import { describeEnding } from '../sandbox/endings.ts';
import { Link } from '../platform/link.ts';
import type { Box, JobProcess } from '../sandbox/sandbox.ts';
import { type Answer, type WorkerTask, readMessage, writeMessage } from './git-worker-messages.ts';
import { feed } from '../platform/streams.ts';

const STEP_MS = 900_000;

export interface TaskOptions {
  signal?: AbortSignal;
  /** Serves the git worker's git for this task. */
  gateway?: (connection: Duplex) => void;
  send?: AsyncIterable<Buffer>;
  /** Takes the bytes that follow the answer. */
  receive?: (bytes: AsyncIterable<Buffer>) => Promise<void>;
}

interface Running {
  job: JobProcess;
  link: Link;
  said: string;
}

/** The seat's end of git-worker.helper.ts, one task at a time. All that it is told goes by stdin. */
export class GitWorker {
  readonly #box: Box;
  readonly #limits: Limits;
  #running: Running | undefined;
  #gateway: TaskOptions['gateway'];

  constructor(box: Box, limits: Limits) {
    this.#box = box;
    this.#limits = limits;
  }

  async run<Value>(task: WorkerTask, options: TaskOptions = {}): Promise<Value> {
    const gitWorker = (this.#running ??= await this.#start());
    options.signal?.throwIfAborted();
    const signal = AbortSignal.any([AbortSignal.timeout(STEP_MS), options.signal ?? []].flat());
    const stop = () => void gitWorker.job.stop();
    signal.addEventListener('abort', stop);
    this.#gateway = options.gateway;
    const channel = gitWorker.link.open(task.step);
    // Not awaited: a git worker that fails early reads no more.
    let unsent: unknown;
    void feed(channel, writeMessage(task, options.send)).catch((error: unknown) => {
      unsent = error;
      stop();
    });
    try {
      const { head, bytes } = await readMessage<Answer<Value>>(channel);
      if (unsent) throw unsent;
      if (head && 'problem' in head) throw problemFrom(head.problem);
      if (head) await options.receive?.(bytes);
      if (head && !gitWorker.link.closed) return head.value;
      throw await this.#whyLost(gitWorker, task);
    } catch (error) {
      // It may be in the middle of the step, so the next task gets a new one.
      this.#running = undefined;
      await gitWorker.job.stop();
      throw error;
    } finally {
      this.#gateway = undefined;
      signal.removeEventListener('abort', stop);
      channel.destroy();
    }
  }

  async #start(): Promise<Running> {
    const job = await this.#box.spawn({
      argv: [nodeRuntime(), helperScript('git-worker')],
      trusted: true,
      user: 'git',
      network: 'none',
      timeoutMs: Infinity,
    });
    const link = new Link('host', job.stdout, job.stdin, (_name, channel) =>
      this.#gateway ? this.#gateway(channel) : channel.destroy(),
    );
    const running = { job, link, said: '' };
    job.stderr.on('data', (chunk) => (running.said = `${running.said}${chunk}`.slice(-1000)));
    // A limit that the job passes ends every process of the box.
    void job.ended.then(() => this.#running === running && (this.#running = undefined));
    return running;
  }

  async #whyLost(gitWorker: Running, { step }: WorkerTask): Promise<Problem> {
    const { job, link } = gitWorker;
    const { sentence } = describeEnding(await (link.closed ? job.ended : job.stop()), this.#limits);
    return new Problem(
      'git_worker_failed',
      `The ${step} step failed in the container. ${sentence}`,
      { fix: `Check that the job image has git and Node. ${oneLine(gitWorker.said)}`.trim() },
    );
  }
}
