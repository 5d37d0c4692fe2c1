import { createHash } from 'node:crypto';
import { KeyedQueue } from '../../../platform/keyed-queue.ts';
import { messageOf } from '../../../platform/problem.ts';
import type { CacheUsage } from '../../../api/views/sandbox.ts';
import { homeId } from '../../job-environment.ts';
import { MB } from '../../limits.ts';
import type { SandboxContext } from '../../sandbox.ts';
import { type Cluster, unless } from './cluster.ts';
import { LABELS } from './pod-spec.ts';

interface Claim {
  inUse: boolean;
  /** Orders eviction. One that no job has used goes first. */
  usedAt: number;
  mustGo?: boolean;
}

export interface ClaimLease {
  name: string;
  /** A `spoilt` one is full, or would not mount, and is removed. */
  release(outcome: 'used' | 'unused' | 'spoilt'): void;
}

/**
 * Caches as PersistentVolumeClaims. Most volumes attach to one node at a time, so a claim serves one
 * Pod, and an owner's second job at once gets a second claim. The budget counts their full sizes.
 */
export class CacheClaims {
  readonly #cluster: Cluster;
  readonly #context: Pick<SandboxContext, 'config' | 'home' | 'log'>;
  readonly #queue = new KeyedQueue();
  readonly #prefix: string;
  #known: Map<string, Claim> | undefined;

  constructor(cluster: Cluster, context: Pick<SandboxContext, 'config' | 'home' | 'log'>) {
    this.#cluster = cluster;
    this.#context = context;
    this.#prefix = `boxseat-cache-${homeId(context.home)}-`;
  }

  get bytesEach(): number {
    return this.#context.config().sandbox.kubernetes.cache_volume_mb * MB;
  }

  get #most(): number {
    const { cache_mb, kubernetes } = this.#context.config().sandbox;
    return kubernetes.cache_storage_class ? Math.floor(cache_mb / kubernetes.cache_volume_mb) : 0;
  }

  /** Undefined if the job is to have no lasting cache. It can work without one, so this never rejects. */
  async lease(owner: string | undefined): Promise<ClaimLease | undefined> {
    if (!owner || this.#most === 0) return undefined;
    const key = createHash('sha256').update(owner).digest('hex').slice(0, 32);
    return this.#alone(async (known) => {
      if ([...known.values()].filter(({ inUse }) => inUse).length >= this.#most) return undefined;
      const ofOwner = `${this.#prefix}${key}-`;
      const free = [...known].find(
        ([name, { inUse, mustGo }]) => name.startsWith(ofOwner) && !inUse && !mustGo,
      );
      // A new name each time, since a deleted claim stays until its Pod has gone.
      const name = free?.[0] ?? (await this.#create(ofOwner));
      const claim = { usedAt: 0, ...free?.[1], inUse: true };
      known.set(name, claim);
      return { name, release: (outcome) => this.#release(claim, outcome) } satisfies ClaimLease;
    }).catch((error: unknown) => {
      this.#context.log.warn(`A job runs without its cache. ${messageOf(error)}`);
      return undefined;
    });
  }

  async usage(): Promise<CacheUsage> {
    const claims = await this.#alone(async (known) => [...known]);
    return {
      bytes: claims.length * this.bytesEach,
      owners: new Set(claims.map(([name]) => name.replace(/-\w+$/, ''))).size,
      inUse: claims.some(([, { inUse }]) => inUse),
    };
  }

  /** One that a job is using goes when that job ends. */
  clear(): Promise<void> {
    return this.#alone((known) => {
      for (const claim of known.values()) claim.mustGo = true;
      return this.#evict(known);
    });
  }

  async trim(): Promise<void> {
    await this.#alone((known) => this.#evict(known)).catch((error: unknown) =>
      this.#context.log.warn(`The caches could not be trimmed: ${messageOf(error)}`),
    );
  }

  #release(claim: Claim, outcome: Parameters<ClaimLease['release']>[0]): void {
    claim.inUse = false;
    if (outcome === 'used') claim.usedAt = Date.now();
    if (outcome === 'spoilt') claim.mustGo = true;
    void this.trim();
  }

  #alone<Result>(task: (known: Map<string, Claim>) => Promise<Result>): Promise<Result> {
    return this.#queue.run('claims', async () => task((this.#known ??= await this.#list())));
  }

  async #list(): Promise<Map<string, Claim>> {
    const labelSelector = `${LABELS.home}=${homeId(this.#context.home)}`;
    const { items } = await this.#cluster.call(({ core, namespace }) =>
      core.listNamespacedPersistentVolumeClaim({ namespace, labelSelector }),
    );
    const living = items.flatMap(({ metadata }) =>
      metadata?.deletionTimestamp ? [] : (metadata ?? []),
    );
    return new Map(
      living.map(({ name = '', creationTimestamp }) => [
        name,
        { inUse: false, usedAt: creationTimestamp?.getTime() ?? 0 },
      ]),
    );
  }

  async #create(start: string): Promise<string> {
    const { config, home } = this.#context;
    const name = `${start}${crypto.randomUUID().slice(0, 8)}`;
    const body = {
      metadata: { name, labels: { [LABELS.home]: homeId(home) } },
      spec: {
        accessModes: ['ReadWriteOnce'],
        storageClassName: config().sandbox.kubernetes.cache_storage_class,
        resources: { requests: { storage: String(this.bytesEach) } },
      },
    };
    await this.#cluster.call(({ core, namespace }) =>
      core.createNamespacedPersistentVolumeClaim({ namespace, body }),
    );
    return name;
  }

  async #evict(known: Map<string, Claim>): Promise<void> {
    const inOrder = [...known].sort(
      ([, a], [, b]) => Number(b.mustGo ?? 0) - Number(a.mustGo ?? 0) || a.usedAt - b.usedAt,
    );
    for (const [name, { inUse, mustGo }] of inOrder) {
      if (inUse || (!mustGo && known.size <= this.#most)) continue;
      await this.#cluster
        .call(({ core, namespace }) =>
          core.deleteNamespacedPersistentVolumeClaim({ name, namespace }),
        )
        .catch(unless(404));
      known.delete(name);
    }
  }
}
