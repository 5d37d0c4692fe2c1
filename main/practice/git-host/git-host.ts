import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type Clock, unixNow } from '../../common/clock.ts';
import { KIND } from '../../protocol/kinds.ts';
import { repoIdOf, withoutGitSuffix } from '../../protocol/repos.ts';
import type { Relay } from '../relay/relay.ts';
import { NOT_A_MEMBER } from '../relay/rules.ts';
import { askBackend } from './backend.ts';
import { createBareRepo, readRecord, writeRecord } from './bare-repo.ts';
import * as policies from './push-policy.ts';
import { Refusal } from './refusal.ts';
import { checkToken } from './tokens.ts';

const LARGEST_PACK_BYTES = 500 * 2 ** 20;
const REPO_PATH = /^\/(?:public|git\/(?<owner>[0-9a-f]{64}))\/(?<name>[^/]+)$/;
const GIT_REQUEST = /^(?<path>.+)\/(?<action>info\/refs|git-upload-pack|git-receive-pack)$/;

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

  directoryOf(url: string): string | undefined {
    const { owner, name = '' } = REPO_PATH.exec(new URL(url).pathname)?.groups ?? {};
    const id = withoutGitSuffix(name);
    if (!repoIdOf(name)) return undefined;
    if (!owner) return [this.#folder('public', id)].find(existsSync);
    return [this.#folder('private', id), this.#folder('announced', id)].find(
      (dir) => readRecord<{ owner: string }>(dir)?.owner === owner,
    );
  }

  #folder(shelf: 'public' | 'announced' | 'private', id: string): string {
    return join(this.#options.dir, shelf, `${id}.git`);
  }

  async serve(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> {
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
    const { owner, name = '' } = REPO_PATH.exec(new URL(repoUrl).pathname)?.groups ?? {};
    const token = owner ? this.#identify(request, repoUrl) : undefined;
    const policy: policies.PushPolicy = { onlyRef: token?.ref };
    const dir = this.directoryOf(repoUrl);
    if (!dir || !name) throw new Refusal(404, 'repository not found');
    if (isPush && (!token || token.pubkey !== owner))
      throw new Refusal(403, 'only the owner may push');
    return { dir, policy };
  }

  #identify(request: IncomingMessage, url: string) {
    const { clock, tokenCapSecs: capSecs, isMember = () => true } = this.#options;
    const token = checkToken(request.headers.authorization, { url, now: unixNow(clock), capSecs });
    if (!isMember(token.pubkey)) throw new Refusal(403, NOT_A_MEMBER);
    return token;
  }
}
