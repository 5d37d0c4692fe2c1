import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type Clock, unixNow } from '../../platform/clock.ts';
import { isHex } from '../../protocol/events.ts';
import { KIND } from '../../protocol/kinds.ts';
import { jobRepoUrl, repoIdOf } from '../../protocol/repos.ts';
import type { Relay } from '../relay/relay.ts';
import { NOT_A_MEMBER } from '../relay/rules.ts';
import { askBackend } from './backend.ts';
import { createBareRepo, readRecord, writeRecord } from './bare-repo.ts';
import {
  ACCESS_DENIED,
  bindJob,
  type Chain,
  creatableBy,
  type JobRecord,
  mayRead,
} from './private-jobs.ts';
import { ProvisioningRequests } from './provisioning.ts';
import * as policies from './push-policy.ts';
import { Refusal } from './refusal.ts';
import { checkToken } from './tokens.ts';

const LARGEST_PACK_BYTES = 500 * 2 ** 20;
const REPO_PATH = /^\/(?:public|git\/(?<owner>[0-9a-f]{64}))\/(?<name>[^/]+)$/;
const GIT_REQUEST = /^(?<path>.+)\/(?<action>info\/refs|git-upload-pack|git-receive-pack)$/;

/** The name is empty unless it is a legal one. A public repository has no owner. */
function partsOf(url: string): { owner?: string; name: string } {
  const { owner, name = '' } = REPO_PATH.exec(new URL(url).pathname)?.groups ?? {};
  return { owner, name: repoIdOf(name) ?? '' };
}

export interface GitHostOptions {
  dir: string;
  clock: Clock;
  relay: Relay;
  tokenCapSecs: number;
  servicePubkey?: string;
  isMember?: (pubkey: string) => boolean;
}

/** Git over smart HTTP: announced repositories, private jobs, and public bases under `/public/`. */
export class GitHost {
  readonly #options: GitHostOptions;
  readonly #hooksDir: string;
  readonly #provisioning = new ProvisioningRequests();
  readonly #receiving = new Set<string>();

  constructor(options: GitHostOptions) {
    this.#options = options;
    this.#hooksDir = join(options.dir, 'hooks');
    policies.installHooks(this.#hooksDir);
    options.relay.onEvent(({ kind, pubkey, tags }) => {
      if (kind !== KIND.repository) return;
      this.announce(pubkey, tags.find(([name]) => name === 'd')?.[1] ?? '');
    });
  }

  /** An id belongs to the first key that announces it. A later one gets no error and no repository. */
  announce(owner: string, repoId: string): void {
    const dir = this.#folder('announced', repoId);
    if (repoIdOf(repoId) === repoId && !readRecord(dir)) writeRecord(dir, { owner });
  }

  /** Anyone may read it. It is written through its folder only. */
  createPublic(name: string): { path: string; dir: string } {
    const dir = this.#folder('public', name);
    createBareRepo(dir);
    return { path: `/public/${name}.git`, dir };
  }

  /** Where a private job's repository is. The buyer fills it before its offer has an id. */
  createPrivate(jobTag: string): string {
    const dir = this.#folder('private', jobTag);
    createBareRepo(dir);
    return dir;
  }

  provision(chain: Chain): void {
    bindJob(this.#folder('private', chain.offer.jobTag ?? ''), chain);
  }

  directoryOf(url: string): string | undefined {
    const { owner, name } = partsOf(url);
    if (!name) return undefined;
    if (!owner) return [this.#folder('public', name)].find(existsSync);
    return [this.#folder('private', name), this.#folder('announced', name)].find(
      (dir) => readRecord<{ owner: string }>(dir)?.owner === owner,
    );
  }

  #folder(kind: 'public' | 'announced' | 'private', id: string): string {
    return join(this.#options.dir, kind, `${id}.git`);
  }

  async serveProvisioning(
    request: IncomingMessage,
    response: ServerResponse,
    url: URL,
  ): Promise<void> {
    const token = this.#identify(request, url.origin + url.pathname);
    const chain = await this.#provisioning.read(request, url, token, unixNow(this.#options.clock));
    this.provision(chain);
    const repo = jobRepoUrl(`${url.origin}/git/`, chain.offer);
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ repo, job_id: chain.offer.jobTag, ...policies.PRIVATE_LIMITS }));
  }

  async serveGit(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> {
    const { path, action } = GIT_REQUEST.exec(url.pathname)?.groups ?? {};
    if (!path || !action) throw new Refusal(404, 'not found');
    const isPush = [action, url.searchParams.get('service')].includes('git-receive-pack');
    const { dir, policy } = this.#admit(request, url.origin + path, isPush);
    const target = { dir, action, query: url.search.slice(1) };
    const largestPack = policy.createUnder
      ? policies.PRIVATE_LIMITS.max_pack_bytes
      : LARGEST_PACK_BYTES;
    const ask = () =>
      askBackend(request, target, {
        env: policies.hookVariables(policy),
        config: {
          'core.hooksPath': this.#hooksDir,
          'http.receivepack': String(isPush),
          'http.getanyfile': 'false',
          'receive.autogc': 'false',
          'receive.maxInputSize': String(largestPack),
          'uploadpack.allowAnySHA1InWant': 'true',
        },
      });
    if (action !== 'git-receive-pack') {
      const { status, headers, body } = await ask();
      return pipeline(body, response.writeHead(status, headers));
    }
    if (this.#receiving.has(dir)) {
      throw new Refusal(409, 'push superseded by a concurrent writer; pull and retry');
    }
    this.#receiving.add(dir);
    try {
      const { status, headers, body } = await ask();
      const report = await buffer(body);
      const refusal = policy.createUnder && policies.privateRefusalIn(report);
      if (refusal) throw refusal;
      response.writeHead(status, headers).end(report);
    } finally {
      this.#receiving.delete(dir);
    }
  }

  #admit(request: IncomingMessage, repoUrl: string, isPush: boolean) {
    const { owner, name } = partsOf(repoUrl);
    const { pubkey = '', ref } = owner ? this.#identify(request, repoUrl) : {};
    const policy: policies.PushPolicy = { onlyRef: ref };
    const dir = this.directoryOf(repoUrl);
    if (!dir && owner && isHex(name, 64)) throw new Refusal(403, ACCESS_DENIED);
    if (!dir) throw new Refusal(404, 'repository not found');
    const job = dir === this.#folder('private', name) ? readRecord<JobRecord>(dir) : undefined;
    if (job) {
      if (!mayRead(job, pubkey, this.#options.servicePubkey)) throw new Refusal(403, ACCESS_DENIED);
      if (isPush) policy.createUnder = creatableBy(job, pubkey, this.#options.relay);
    } else if (isPush && pubkey !== owner) throw new Refusal(403, 'only the owner may push');
    return { dir, policy };
  }

  #identify(request: IncomingMessage, url: string) {
    const { clock, tokenCapSecs: capSecs, isMember = () => true } = this.#options;
    const token = checkToken(request.headers.authorization, { url, now: unixNow(clock), capSecs });
    if (!isMember(token.pubkey)) throw new Refusal(403, NOT_A_MEMBER);
    return token;
  }
}
