import { type Cancel, every, systemClock } from '../../../platform/clock.ts';
import { Problem, problemFrom, type Reason, reasonOf } from '../../../platform/problem.ts';
import { retry } from '../../../platform/retry.ts';
import type { SandboxConfig } from '../../../api/views/config.ts';
import type { Placement } from '../../../api/views/sandbox.ts';
import { within } from '../../job-process.ts';
import { Supervisor, supervisorArgs } from '../../supervisor/supervisor.ts';
import { INSIDE } from '../../supervisor/supervisor-calls.ts';
import { Container, LONGEST_START_MS } from '../container/container.ts';
import { OWN_USER } from '../container/layouts.ts';
import type { Cluster } from './cluster.ts';
import { type Connect, execInPod } from './exec.ts';
import { CONTAINERS, nodeIn, type PodPlan, SIGNS_OF_LIFE, workDirOf } from './pod-spec.ts';
import { selectorOf, type StartOptions, startPod } from './pod-start.ts';
import { isRunning, whyLost } from './pod-status.ts';

const BROKEN: Reason = { code: 'pod_lost', sentence: "The connection to the job's Pod broke." };

/**
 * One job's Pod. Its supervisors are `exec` streams, and one that breaks is opened again, so the
 * job's files outlast a restart of the API server.
 */
export class Pod extends Container {
  readonly plan: PodPlan;
  /** Both are set once it has started. */
  placement: Placement | undefined;
  address: string | undefined;
  readonly #cluster: Cluster;
  readonly #config: SandboxConfig;
  readonly #removed = new AbortController();
  /** Ends every wait for the cluster. */
  #patience = this.#removed.signal;
  readonly #asked: Promise<void>;
  readonly #started: Promise<void>;
  #main: Supervisor | undefined;
  #streams = 0;
  #stopSigns: Cancel | undefined;
  #removing: Promise<void> | undefined;
  #interruption: Reason | undefined;
  #isLost = false;

  constructor(
    cluster: Cluster,
    plan: PodPlan,
    config: SandboxConfig,
    onWaiting?: StartOptions['onWaiting'],
  ) {
    super({ jobUser: OWN_USER, workDir: workDirOf(plan), ownDisks: [INSIDE.root] }, config.limits);
    this.plan = plan;
    this.#cluster = cluster;
    this.#config = config;
    const starting = startPod(cluster, plan, config, { signal: this.#removed.signal, onWaiting });
    this.#asked = starting.then(({ metadata, spec, status }) => {
      const { namespace } = config.kubernetes;
      this.placement = { namespace, pod: metadata?.name ?? '', node: spec?.nodeName ?? '' };
      this.address = status?.podIP;
    });
    this.#started = this.#asked.then(() => this.#connect());
    this.#started.catch(() => {});
  }

  whenStarted(): Promise<void> {
    return this.#started;
  }

  /** From now on it is this job's: what happened before is no interruption of its work. */
  giveTo(signal: AbortSignal | undefined): void {
    if (!this.#isLost) this.#interruption = undefined;
    if (signal) this.#patience = AbortSignal.any([this.#removed.signal, signal]);
  }

  get mainSupervisor(): Supervisor {
    const isOver = this.#isLost || this.#removed.signal.aborted;
    if (this.#main && (isOver || !this.#main.link.closed)) return this.#main;
    const supervisor = this.#startSupervisor(CONTAINERS.git, ['node'], 'main');
    // The job cannot signal it, so its end is the cluster's doing.
    void supervisor.gone.then(async () => {
      if (await supervisor.ready) this.#noteBreak();
      else this.#isLost = true;
    });
    return (this.#main = supervisor);
  }

  async interruption(): Promise<Reason | undefined> {
    if (this.placement && !this.#removed.signal.aborted) await this.#findSelf().catch(() => {});
    return this.#interruption;
  }

  protected startJobSupervisor(): Supervisor {
    return this.#startSupervisor(CONTAINERS.job, nodeIn(this.plan), 'job');
  }

  /** A supervisor ends all of its user's processes as it leaves. */
  protected async killJobProcesses(): Promise<void> {
    const sweeper = this.startJobSupervisor();
    await within(LONGEST_START_MS, sweeper.ready);
    sweeper.link.close();
    await within(LONGEST_START_MS, sweeper.gone);
    sweeper.kill();
  }

  /** If the cluster cannot be told, the Pod ends by itself, since no sign of life comes any more. */
  protected destroy(): Promise<void> {
    this.#removed.abort(new Problem('pod_removed', 'The Pod is no longer wanted.'));
    this.#stopSigns?.();
    this.#main?.kill();
    // A Job that is still being created could otherwise come after its own deletion.
    return (this.#removing ??= this.#asked
      .catch(() => {})
      .then(() => this.#cluster.deleteJob(this.plan.name)));
  }

  async #connect(): Promise<void> {
    this.#removed.signal.throwIfAborted();
    const everyMs = (this.#config.kubernetes.abandon_after_secs * 1000) / SIGNS_OF_LIFE;
    const showLife = () => void this.mainSupervisor.call('keepAlive', {}).catch(() => {});
    this.#stopSigns = every(systemClock, everyMs, showLife);
    const supervisor = this.mainSupervisor;
    showLife();
    if (await within(LONGEST_START_MS, supervisor.ready)) return;
    supervisor.kill();
    const ending = await supervisor.gone;
    const sentence =
      ending.cause === 'launch_failed' ? ending.sentence : 'The Pod does not answer.';
    throw problemFrom((await this.interruption()) ?? { code: 'launch_failed', sentence });
  }

  #noteBreak(): void {
    if (!this.#removed.signal.aborted) this.#interruption ??= BROKEN;
  }

  async #findSelf() {
    const pod = await this.#cluster.findPod(selectorOf(this.plan));
    const lost = whyLost(pod);
    if (pod && !lost) return pod;
    this.#isLost = true;
    this.#interruption = lost;
    throw problemFrom(lost ?? BROKEN);
  }

  #startSupervisor(container: string, node: string[], kind: 'main' | 'job'): Supervisor {
    const argv = [...node, ...supervisorArgs(this.plan.name), kind];
    const open = (connect: Connect) => this.#openStream(container, argv, connect);
    const explain = (complaint: string) =>
      `Nothing could be started in the job's Pod: ${complaint.replace(/\.$/, '')}.`;
    return new Supervisor({ ...execInPod(open, () => this.#noteBreak()), explain });
  }

  /** Tries for as long as the Pod would wait for the seat. */
  async #openStream(container: string, argv: string[], connect: Connect): Promise<void> {
    const giveUpAt = performance.now() + this.#config.kubernetes.abandon_after_secs * 1000;
    // The first two follow the start at once. Later, a container may be on its way back.
    let isKnownToRun = ++this.#streams <= Object.keys(CONTAINERS).length;
    const attempt = async () => {
      this.#removed.signal.throwIfAborted();
      if (!isKnownToRun && !isRunning(await this.#findSelf(), container)) {
        throw new Problem('pod_starting', `The Pod's ${container} container is not running.`);
      }
      isKnownToRun = false;
      const target = { pod: this.placement?.pod ?? '', container, argv };
      await this.#cluster.call((apis) => connect(apis, target));
    };
    const shouldRetry = () =>
      !this.#isLost && !this.#patience.aborted && performance.now() < giveUpAt;
    try {
      await attempt().catch((error: unknown) => {
        if (!shouldRetry()) throw error;
        return retry(attempt, { clock: systemClock, signal: this.#patience, shouldRetry });
      });
    } catch (error) {
      if (!this.#patience.aborted) this.#interruption ??= { ...reasonOf(error), code: 'pod_lost' };
      throw error;
    }
  }
}
