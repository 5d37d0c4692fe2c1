import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileDurably } from '../platform/files.ts';
import { KeyedQueue } from '../platform/keyed-queue.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import { retry } from '../platform/retry.ts';
import { sha256Hex } from '../protocol/hashes.ts';
import { isBranchName } from '../protocol/repos.ts';
import {
  abandonable,
  type DeliveryContext,
  isPassing,
  type Limit,
  MIB,
  within,
} from './context.ts';
import { Gateway, type Route } from './gateway.ts';
import { git } from './git.ts';
import { listRefs } from './http.ts';
import { uploadLfsFiles } from './lfs-delivery.ts';
import type { MissionRepo } from './mission-repo.ts';
import { admitRemote } from './remote.ts';
import { type PushSpec, sendCommit } from './send-commit.ts';
import { freshToken } from './tokens.ts';
import type { Destination } from './workspace.ts';

const LARGEST_PUSH_BYTES = 1024 * MIB;
const LOOK_MS = 20_000;
/** A repository that was just announced, or a token that aged in transit, may work a moment later. */
const BRIEFLY_RETRIED = ['remote_missing', 'remote_unauthorized'];
const BRIEF_TRIES = 5;

/** Makes one attempt along the route. */
export type PushAttempt = (route: Route, push: PushSpec) => Promise<void>;

export interface PushOrder {
  repo: MissionRepo;
  commit: string;
  to: Destination;
  /** Git on this computer, unless given. */
  attempt?: PushAttempt;
}

export class Pusher {
  readonly #context: DeliveryContext;
  readonly #mirrorsDir: string;
  readonly #queue = new KeyedQueue();

  constructor(context: DeliveryContext, mirrorsDir: string) {
    this.#context = context;
    this.#mirrorsDir = mirrorsDir;
  }

  /** What the ref holds now, as the buyer will read it. */
  remoteTip({ url, ref }: Destination, outer?: AbortSignal): Promise<string | undefined> {
    const { clock, config } = this.#context;
    return within(clock, { deadline: clock.now() + LOOK_MS, signal: outer }, async (signal) => {
      const remote = await admitRemote(url, config());
      const refs = await listRefs(
        remote,
        'git-upload-pack',
        freshToken(this.#context, remote),
        signal,
      );
      return refs.get(ref);
    });
  }

  async push(order: PushOrder, limit: Limit): Promise<void> {
    const { clock, log } = this.#context;
    const { commit, to } = order;
    if (
      !/^[0-9a-f]{40}$/.test(commit) ||
      !to.ref.startsWith('refs/heads/') ||
      !isBranchName(to.ref.slice(11))
    ) {
      throw new Problem('ref_invalid', 'The commit id or the delivery branch is not valid.');
    }
    await order.repo.assertParents(commit);
    let lastFailure: unknown;
    const shouldRetry = (error: unknown, failures: number) => {
      lastFailure = error;
      const code = error instanceof Problem ? error.code : 'unexpected';
      log.warn(`Push ${failures} of commit ${commit.slice(0, 12)} failed (${code}).`);
      return isPassing(error) || (BRIEFLY_RETRIED.includes(code) && failures < BRIEF_TRIES);
    };
    try {
      await within(clock, limit, (signal) =>
        retry(() => this.#inTurn(order, limit.deadline, signal), { clock, signal, shouldRetry }),
      );
    } catch (error) {
      if (!(error instanceof Problem) || error.code !== 'deadline_passed') throw error;
      if ((await this.remoteTip(to, limit.signal).catch(() => undefined)) === commit) return;
      const last = lastFailure ? ` ${messageOf(lastFailure)}` : '';
      throw new Problem('deadline_passed', `The deadline passed before the push landed.${last}`);
    }
  }

  /** The host takes one push at a time for each repository. Nothing is signed while waiting. */
  #inTurn(order: PushOrder, deadline: number, signal: AbortSignal): Promise<void> {
    const repository = order.to.url.toLowerCase().replace(/(\.git)?\/*$/, '');
    return abandonable(
      this.#queue.run(repository, () => this.#attempt(order, deadline, signal)),
      signal,
    );
  }

  async #attempt(order: PushOrder, deadline: number, signal: AbortSignal): Promise<void> {
    const { repo, commit, to } = order;
    const { gitDir } = repo;
    const { base, mirror } = await repo.origin();
    signal.throwIfAborted();
    // Timers stand still while a laptop sleeps, so the signal alone does not tell.
    if (this.#context.clock.now() >= deadline)
      throw new Problem('deadline_passed', 'The deadline passed.');
    const route: Route = {
      remote: await admitRemote(to.url, this.#context.config()),
      service: 'git-receive-pack',
      authorize: (remote) => freshToken(this.#context, remote, to.ref),
      maxBytes: LARGEST_PUSH_BYTES,
      signal,
    };
    await uploadLfsFiles(this.#context, route, { gitDir, base, rev: commit });
    const note =
      mirror && join(this.#mirrorsDir, mirror, `landed-${sha256Hex(to.url).slice(0, 16)}`);
    const landedBefore = note && existsSync(note) ? readFileSync(note, 'utf8') : undefined;
    const push = { commit, ref: to.ref, landedBefore };
    const attempt = order.attempt ?? pushFromHost(gitDir);
    const failure = await attempt(route, push).then(
      () => undefined,
      (error: unknown) => error,
    );

    // The remote decides, whatever git reported: a push can land and lose its reply.
    const tip = await this.remoteTip(to, signal).catch((error: unknown) => {
      const wasSlow = error instanceof Problem && error.code === 'deadline_passed';
      throw (
        failure ?? (wasSlow ? new Problem('remote_busy', 'The git host is slow to answer.') : error)
      );
    });
    if (tip === undefined)
      throw failure ?? new Problem('remote_busy', 'The git host does not show the branch yet.');
    if (tip !== commit) {
      throw new Problem(
        'ref_taken',
        'The delivery branch already holds another commit, and is never moved.',
      );
    }
    if (note) await noteLanding(gitDir, commit, note);
  }
}

function pushFromHost(gitDir: string): PushAttempt {
  return (route, push) =>
    new Gateway(route).onLoopback((address) => sendCommit(gitDir, address, push, route.signal));
}

async function noteLanding(gitDir: string, commit: string, note: string): Promise<void> {
  try {
    const text = await git(['cat-file', 'commit', commit], { gitDir });
    writeFileDurably(note, text);
  } catch {
    // Without the note, the next push is only larger.
  }
}
