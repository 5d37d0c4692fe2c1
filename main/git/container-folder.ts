import {
  createReadStream,
  createWriteStream,
  existsSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Problem, problemFrom } from '../platform/problem.ts';
import type { Box } from '../sandbox/sandbox.ts';
import { commitsOf, readCheckoutPlan, submoduleDir } from './checkout-plan.ts';
import { buildDelivery } from './commit.ts';
import { type DeliveryContext, MIB } from './context.ts';
import type { WorkerTask } from './git-worker-tasks.ts';
import { GitWorker } from './git-worker.ts';
import { Gateway } from './gateway.ts';
import { readTags } from './git-dir.ts';
import { gitStream, gitText } from './git.ts';
import {
  hasLfsObject,
  lfsDirOf,
  lfsFile,
  type LfsPointer,
  listLfsObjects,
  newLfsFiles,
  storeLfsObject,
} from './lfs-store.ts';
import type { PushAttempt } from './push.ts';
import type { WorkFolder, WorkFolderSpec } from './work-folder.ts';
import { capped } from '../platform/streams.ts';
import { freshToken, longLivedToken } from './tokens.ts';
import { listTree } from './tree.ts';
import type { CommitPlan, Snapshot } from './workspace.ts';

/** Room in a bundle for trees and headers, beyond the files themselves. */
const BUNDLE_OVERHEAD_BYTES = 64 * MIB;

const tooLarge = () =>
  new Problem('work_too_large', 'The container gave more than the work of one job may hold.');

/** Clone, agent, commit and push in one container that mounts nothing and never holds the key. */
class ContainerFolder implements WorkFolder {
  readonly box: Box;
  readonly #context: DeliveryContext;
  readonly #gitWorker: GitWorker;
  readonly #folder: WorkFolderSpec;
  readonly #longLivedToken: string | undefined;

  constructor(
    context: DeliveryContext,
    folder: WorkFolderSpec,
    box: Box,
    token: string | undefined,
  ) {
    this.box = box;
    this.#context = context;
    this.#gitWorker = new GitWorker(box, context.config().sandbox.limits);
    this.#folder = folder;
    this.#longLivedToken = token;
  }

  /** From the host's copy, which has passed the address and tree checks, so no read token enters. */
  async clone(): Promise<void> {
    const { gitDir, prepared, request, signal } = this.#folder;
    const { start, base } = prepared;
    // Git takes a bundle only if a ref reaches the commit that it builds on.
    if (base) writeFileSync(join(gitDir, 'refs', 'heads', 'base'), `${base}\n`);
    const plan = readCheckoutPlan(gitDir);
    if (start) await this.#sendHistory(gitDir, [start, request.carriedTree ?? start]);
    for (const commit of commitsOf(plan.submodules))
      await this.#sendHistory(submoduleDir(gitDir, commit), [commit], commit);
    for (const pointer of listLfsObjects(lfsDirOf(gitDir))) {
      const send = createReadStream(lfsFile(lfsDirOf(gitDir), pointer));
      await this.#gitWorker.run({ step: 'take-lfs', pointer }, { send, signal });
    }
    const checkout = { workDir: this.box.workDir, start, roomBytes: request.maxBytes };
    await this.#gitWorker.run({ step: 'checkout', plan, ...checkout }, { signal });
  }

  async #sendHistory(gitDir: string, revs: string[], submodule?: string): Promise<void> {
    const { signal } = this.#folder;
    const shallowFile = join(gitDir, 'shallow');
    const shallow = existsSync(shallowFile) ? readFileSync(shallowFile, 'utf8') : undefined;
    const tags = readTags(gitDir);
    const input = `${[...revs, ...(tags.match(/^\w+/gm) ?? [])].join('\n')}\n`;
    const packing = ['pack-objects', '--revs', '--stdout', '--quiet', '--delta-base-offset'];
    const send = gitStream(packing, { gitDir, input, signal });
    await this.#gitWorker.run({ step: 'fetch', submodule, shallow, tags }, { send, signal });
  }

  async snapshot(): Promise<Snapshot> {
    const { gitDir, request } = this.#folder;
    await this.box.endJobProcesses();
    const task: WorkerTask = { step: 'snapshot', workDir: this.box.workDir, request };
    const { value } = await this.#takeBundle<{ snapshot: Snapshot; lfs: LfsPointer[] }>(task);
    await listTree(gitDir, value.snapshot.tree);
    if (value.lfs.length > 0) await this.#takeLfsObjects(value.snapshot.tree, value.lfs);
    return value.snapshot;
  }

  /** Only those that the tree points to, and each is checked against its pointer. */
  async #takeLfsObjects(tree: string, offered: LfsPointer[]): Promise<void> {
    const { gitDir, request } = this.#folder;
    const lfsDir = lfsDirOf(gitDir);
    const oids = new Set(offered.map(({ oid }) => oid));
    let bytes = 0;
    for (const pointer of (await newLfsFiles(gitDir, request.base, tree)).values()) {
      if (!oids.has(pointer.oid) || hasLfsObject(lfsDir, pointer)) continue;
      bytes += pointer.size;
      if (bytes > request.maxBytes) throw tooLarge();
      const receive = (content: AsyncIterable<Buffer>) => storeLfsObject(lfsDir, pointer, content);
      await this.#gitWorker.run({ step: 'give-lfs', pointer }, { receive });
    }
  }

  /** The host approves a commit by building it too, from the tree that was checked. */
  async commit(tree: string, plan: CommitPlan): Promise<string> {
    const { gitDir, prepared } = this.#folder;
    const approved = await buildDelivery(gitDir, prepared.base, tree, plan);
    const { tip } = await this.#takeBundle({ step: 'commit', base: prepared.base, tree, plan });
    if (tip !== approved)
      throw new Problem(
        'commit_mismatch',
        'The container built another commit than the one approved.',
      );
    return approved;
  }

  readonly attempt: PushAttempt = async (route, push) => {
    await this.box.endJobProcesses();
    const authorization =
      this.#longLivedToken ?? freshToken(this.#context, route.remote, push.ref) ?? 'None';
    // This gateway signs nothing: the container can do what its one token allows, and no more.
    const gateway = new Gateway({
      ...route,
      authorize: ({ signed }, presented) => (signed ? presented : undefined),
    });
    const options = { gateway: gateway.accept, signal: route.signal };
    await gateway.during(() => this.#gitWorker.run({ step: 'push', push, authorization }, options));
  };

  async #takeBundle<Value>(task: WorkerTask): Promise<{ value: Value; tip: string }> {
    const { gitDir, request } = this.#folder;
    const file = join(gitDir, 'incoming.bundle');
    const receive = (bytes: AsyncIterable<Buffer>) =>
      pipeline(
        capped(bytes, request.maxBytes + BUNDLE_OVERHEAD_BYTES, tooLarge),
        createWriteStream(file),
      );
    try {
      const value = await this.#gitWorker.run<Value>(task, { receive });
      const heads = await gitText(['bundle', 'unbundle', file], { gitDir });
      return { value, tip: heads.slice(0, 40) };
    } finally {
      rmSync(file, { force: true });
    }
  }
}

export async function openContainerFolder(
  context: DeliveryContext,
  spec: WorkFolderSpec,
): Promise<WorkFolder> {
  const { missionId, destination, deadline, cacheOwner, onRefused, reservation } = spec.spec;
  const { container_delivery_token: mode, container_delivery_token_cap_secs: capSecs } =
    context.config().sandbox;
  // Signed now, but handed over only for the push.
  const token =
    mode === 'long-lived' && destination
      ? longLivedToken(context, destination, deadline, capSecs)
      : undefined;
  const box = await context.sandbox.open({
    id: missionId,
    cacheOwner,
    onRefused,
    reservation,
    // A local mission's deadline is only that of its next step.
    deadline: destination && deadline,
    signal: spec.signal,
  });
  const folder = new ContainerFolder(context, spec, box, token);
  try {
    await folder.clone();
    return folder;
  } catch (error) {
    const interruption = await box.interruption?.();
    await box.close();
    throw interruption ? problemFrom(interruption) : error;
  }
}
