import { join } from 'node:path';
import { explainDiskError } from '../platform/files.ts';
import { removeFolder } from '../platform/folders.ts';
import { Problem } from '../platform/problem.ts';
import type { Home } from '../home/home.ts';
import { type TokenTestReport, testPushTokens } from './token-test.ts';
import { type DeliveryContext, diskLimitBytes, type Limit, within } from './context.ts';
import { isDiskFull } from './full-disk.ts';
import { diskFull } from './git-failure.ts';
import { listRefs } from './http.ts';
import { snapshotLeftWork } from './left-work.ts';
import { Mirrors } from './mirrors.ts';
import { MissionRepo } from './mission-repo.ts';
import { openWorkspace } from './open-workspace.ts';
import { assertPayableBase } from './payable-base.ts';
import type { PaymentRules } from './payable.ts';
import { provision, type ProvisionOrder } from './provision.ts';
import { Pusher } from './push.ts';
import { admitRemote } from './remote.ts';
import { Scratch } from './scratch.ts';
import { prepareStart } from './sources.ts';
import { checkTokenPolicy, type TokenPolicy } from './token-policy.ts';
import { freshToken } from './tokens.ts';
import { type Expected, verifyCommit } from './verify.ts';
import type { Destination, Snapshot, Sources, Workspace, WorkspaceSpec } from './workspace.ts';

function folderOf(parent: string, missionId: string): string {
  if (/^[\w-]{1,100}$/.test(missionId)) return join(parent, missionId);
  throw new Problem(
    'mission_id_invalid',
    'A mission id may hold only letters, digits, "_" and "-".',
  );
}

const savedDir = (home: Home) => join(home.gitDir, 'missions');

/** Needs no key or sandbox, so a command can read a mission beside a running seat. */
export function savedRepo(home: Home, missionId: string): MissionRepo {
  return new MissionRepo(folderOf(savedDir(home), missionId));
}

/** All of the seat's git. Creating it touches neither the disk nor the network. */
export class Delivery {
  readonly #context: DeliveryContext;
  readonly #mirrors: Mirrors;
  readonly #pusher: Pusher;
  readonly #scratch: Scratch;

  constructor(context: DeliveryContext) {
    this.#context = context;
    this.#mirrors = new Mirrors(context);
    this.#pusher = new Pusher(context, this.#mirrors.dir);
    this.#scratch = new Scratch(join(context.home.gitDir, 'scratch'));
  }

  /** Fetches and checks a job's base and inputs, so that one which cannot be paid is not claimed. */
  async prefetch(sources: Sources, limit: Limit, rules?: PaymentRules): Promise<void> {
    if (!sources.base && !sources.inputs) return;
    const context = this.#context;
    const room = { context, mirrors: this.#mirrors, maxBytes: diskLimitBytes(context) };
    await within(context.clock, limit, (signal) =>
      this.#scratch.use(async (gitDir) => {
        const { base } = await prepareStart(gitDir, sources, { ...room, signal });
        if (base && rules) await assertPayableBase(gitDir, base, rules, signal);
      }),
    ).catch((error: unknown) => {
      throw isDiskFull(error) ? diskFull(error) : error;
    });
  }

  /** Starts afresh, whatever an earlier run of this mission left, unless it goes on from that work. */
  async openWorkspace(spec: WorkspaceSpec): Promise<Workspace> {
    const { missionId, sources } = spec;
    const repo = this.repo(missionId);
    const goesOn = sources.carried?.gitDir === repo.gitDir;
    const clear = () => (goesOn ? this.discardWork(missionId) : this.forget(missionId));
    await clear();
    const parts = {
      context: this.#context,
      mirrors: this.#mirrors,
      pusher: this.#pusher,
      scratch: this.#scratch,
      repo,
      workDir: this.#workDir(missionId),
      clear,
    };
    return openWorkspace(parts, spec).catch((error: unknown) => {
      throw explainDiskError(error, "the seat's home");
    });
  }

  /** The work folder that a killed seat left, recorded. Call it once the job's processes are gone. */
  snapshotLeftWork(missionId: string): Promise<Snapshot | undefined> {
    const maxBytes = diskLimitBytes(this.#context);
    return snapshotLeftWork(this.repo(missionId), this.#workDir(missionId), maxBytes);
  }

  repo(missionId: string): MissionRepo {
    return savedRepo(this.#context.home, missionId);
  }

  /** The buyer's own verification, as text for the gate's log. */
  async verify(
    missionId: string,
    commit: string,
    expected: Expected & { pushedTo?: Destination },
  ): Promise<string> {
    const repo = this.repo(missionId);
    const lines = await verifyCommit(repo.gitDir, await repo.base(), commit, expected);
    if (expected.pushedTo) {
      if ((await this.#pusher.remoteTip(expected.pushedTo)) !== commit) {
        throw new Problem('verify_tip_mismatch', 'The delivery branch does not hold the commit.');
      }
      lines.push('remote: The branch holds the commit.');
    }
    return `Verification of commit ${commit}\n${lines.map((line) => `ok ${line}\n`).join('')}`;
  }

  /** For a mission that resumes with its commit made. The push is from the host on either path. */
  pushSaved(missionId: string, commit: string, to: Destination, limit: Limit): Promise<void> {
    return this.#pusher.push({ repo: this.repo(missionId), commit, to }, limit);
  }

  provision(order: ProvisionOrder, limit: Limit): Promise<void> {
    return provision(this.#context, order, limit);
  }

  /** Asks as a push would, and writes nothing. */
  async checkRemote(url: string): Promise<void> {
    const remote = await admitRemote(url, this.#context.config());
    await listRefs(
      remote,
      'git-receive-pack',
      freshToken(this.#context, remote),
      AbortSignal.timeout(15_000),
    );
  }

  checkTokenPolicy(): Promise<TokenPolicy> {
    return checkTokenPolicy(this.#context);
  }

  testPushTokens(): Promise<TokenTestReport> {
    return this.#scratch.use((gitDir) => testPushTokens(this.#context, gitDir));
  }

  async discardWork(missionId: string): Promise<void> {
    await this.#scratch.discard(this.#workDir(missionId));
  }

  async forget(missionId: string): Promise<void> {
    await this.discardWork(missionId);
    await removeFolder(this.repo(missionId).gitDir);
  }

  async pruneMirrors(budgetBytes: number): Promise<void> {
    await this.#scratch.prune();
    await this.#mirrors.prune(budgetBytes);
  }

  #workDir(missionId: string): string {
    return folderOf(this.#context.home.workDir, missionId);
  }
}

export function createDelivery(context: DeliveryContext): Delivery {
  return new Delivery(context);
}
