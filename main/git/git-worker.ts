import type { Duplex } from 'node:stream';
import { helperScript, nodeRuntime } from '../platform/app-files.ts';
import { call, type CallOptions, NoReply } from '../platform/calls.ts';
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Limits } from '../home/config/config.ts';
import { describeEnding } from '../sandbox/endings.ts';
import { Link } from '../platform/link.ts';
import type { Box, JobProcess } from '../sandbox/sandbox.ts';
import type { WorkerTask } from './git-worker-tasks.ts';

const STEP_MS = 900_000;

export interface TaskOptions extends CallOptions {
  signal?: AbortSignal;
  /** Serves the git worker's git for this task. */
  gateway?: (connection: Duplex) => void;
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
    try {
      const value = await call<Value>(gitWorker.link, task.step, task, options);
      if (gitWorker.link.closed) throw new NoReply();
      return value;
    } catch (error) {
      const failure = error instanceof NoReply ? await this.#whyLost(gitWorker, task) : error;
      // It may be in the middle of the step, so the next task gets a new one.
      this.#running = undefined;
      await gitWorker.job.stop();
      throw failure;
    } finally {
      this.#gateway = undefined;
      signal.removeEventListener('abort', stop);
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
