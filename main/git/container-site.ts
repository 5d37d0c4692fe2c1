import { createWriteStream, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Problem } from '../platform/problem.ts';
import type { Box } from '../sandbox/sandbox.ts';
import { buildDelivery } from './commit.ts';
import { type DeliveryContext, MIB } from './context.ts';
import type { Errand } from './git-worker-messages.ts';
import { GitWorker } from './git-worker.ts';
import { Gateway } from './gateway.ts';
import { gitStream, gitText } from './git.ts';
import type { Carrier } from './push.ts';
import type { Site, SiteSpec } from './site.ts';
import { capped } from '../platform/streams.ts';
import { freshToken, longLivedToken } from './tokens.ts';
import { listTree } from './tree.ts';
import type { CommitPlan, Snapshot } from './workspace.ts';

/** Room in a bundle for trees and headers, beyond the files themselves. */
const BUNDLE_OVERHEAD_BYTES = 64 * MIB;

/** Clone, agent, commit and push in one container that mounts nothing and never holds the key. */
class ContainerSite implements Site {
  readonly box: Box;
  readonly #context: DeliveryContext;
  readonly #gitWorker: GitWorker;
  readonly #site: SiteSpec;
  readonly #longLivedToken: string | undefined;

  constructor(context: DeliveryContext, site: SiteSpec, box: Box, token: string | undefined) {
    this.box = box;
    this.#context = context;
    this.#gitWorker = new GitWorker(box, context.config().sandbox.limits);
    this.#site = site;
    this.#longLivedToken = token;
  }

  /** From the host's copy, which has passed the address and tree checks, so no read token enters. */
  async clone(): Promise<void> {
    const { gitDir, stage, request, signal } = this.#site;
    const { start, base } = stage;
    // Git takes a bundle only if a ref reaches the commit that it builds on.
    if (base) writeFileSync(join(gitDir, 'refs', 'heads', 'base'), `${base}\n`);
    const shallowFile = join(gitDir, 'shallow');
    const shallow = existsSync(shallowFile) ? readFileSync(shallowFile, 'utf8') : undefined;
    const packing = ['pack-objects', '--revs', '--stdout', '--quiet', '--delta-base-offset'];
    const send = start ? gitStream(packing, { gitDir, input: `${start}\n`, signal }) : undefined;
    await this.#gitWorker.run(
      { step: 'clone', workDir: this.box.workDir, start, shallow, roomBytes: request.maxBytes },
      { send, signal },
    );
  }

  async snapshot(): Promise<Snapshot> {
    const { gitDir, stage, request } = this.#site;
    await this.box.endJobProcesses();
    const errand: Errand = {
      step: 'snapshot',
      workDir: this.box.workDir,
      start: stage.start,
      request,
    };
    const { value } = await this.#takeBundle<Snapshot>(errand);
    await listTree(gitDir, value.tree);
    return value;
  }

  /** The host approves a commit by building it too, from the tree that was checked. */
  async commit(tree: string, plan: CommitPlan): Promise<string> {
    const { gitDir, stage } = this.#site;
    const approved = await buildDelivery(gitDir, stage.base, tree, plan);
    const { tip } = await this.#takeBundle({ step: 'commit', base: stage.base, tree, plan });
    if (tip !== approved)
      throw new Problem(
        'commit_mismatch',
        'The container built another commit than the one approved.',
      );
    return approved;
  }

  readonly carrier: Carrier = async (route, parcel) => {
    await this.box.endJobProcesses();
    const authorization =
      this.#longLivedToken ?? freshToken(this.#context, route.remote, parcel.ref) ?? 'None';
    // This gateway signs nothing: the container can do what its one token allows, and no more.
    const gateway = new Gateway({
      ...route,
      authorize: ({ signed }, presented) => (signed ? presented : undefined),
    });
    const options = { gateway: gateway.accept, signal: route.signal };
    await gateway.during(() =>
      this.#gitWorker.run({ step: 'push', parcel, authorization }, options),
    );
  };

  async #takeBundle<Value>(errand: Errand): Promise<{ value: Value; tip: string }> {
    const { gitDir, request } = this.#site;
    const file = join(gitDir, 'incoming.bundle');
    const tooLarge = () =>
      new Problem('work_too_large', "The container's bundle is larger than a job's work may be.");
    const receive = (bytes: AsyncIterable<Buffer>) =>
      pipeline(
        capped(bytes, request.maxBytes + BUNDLE_OVERHEAD_BYTES, tooLarge),
        createWriteStream(file),
      );
    try {
      const value = await this.#gitWorker.run<Value>(errand, { receive });
      const heads = await gitText(['bundle', 'unbundle', file], { gitDir });
      return { value, tip: heads.slice(0, 40) };
    } finally {
      rmSync(file, { force: true });
    }
  }
}

export async function openContainerSite(context: DeliveryContext, spec: SiteSpec): Promise<Site> {
  const { missionId, destination, deadline, cacheOwner, onRefused } = spec.spec;
  const { container_delivery_token: mode, container_delivery_token_cap_secs: capSecs } =
    context.config().sandbox;
  // Signed now, but handed over only for the push.
  const token =
    mode === 'long-lived' && destination
      ? longLivedToken(context, destination, deadline, capSecs)
      : undefined;
  const site = new ContainerSite(
    context,
    spec,
    await context.sandbox.open({ id: missionId, cacheOwner, onRefused }),
    token,
  );
  try {
    await site.clone();
    return site;
  } catch (error) {
    await site.box.close();
    throw error;
  }
}
