// The batch API of Git LFS, with its basic transfer. The seat speaks it, and not git-lfs, because
// the server names further addresses, and each must pass the same check as a repository's.
import { createReadStream } from 'node:fs';
import { z } from 'zod';
import type { HttpReply, HttpRequest } from '../platform/http.ts';
import { Problem } from '../platform/problem.ts';
import { parseJson } from '../platform/text.ts';
import type { DeliveryContext } from './context.ts';
import { bodyOf, problemOf, readBody, send } from './http.ts';
import { lfsFile, type LfsPointer, storeLfsObject } from './lfs-store.ts';
import { admitPublic, type Remote } from './remote.ts';
import { freshToken } from './tokens.ts';

const MEDIA_TYPE = 'application/vnd.git-lfs+json';
const JSON_HEADERS = { accept: MEDIA_TYPE, 'content-type': MEDIA_TYPE };
const BATCH_SIZE = 100;
const AT_ONCE = 4;
const MOST_REDIRECTS = 5;
const NO_CONTENT = {
  oid: 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
  size: 0,
};

const action = z.object({ href: z.string(), header: z.record(z.string(), z.string()).nullish() });
const batchReply = z.object({
  objects: z.array(
    z.object({
      oid: z.string(),
      error: z.unknown().optional(),
      actions: z.record(z.string(), action).nullish(),
    }),
  ),
});
type Action = z.infer<typeof action>;
type Actions = Partial<Record<string, Action>>;

const noLfs = () => new Problem('lfs_unsupported', 'The git host does not serve Git LFS.');

export class LfsRemote {
  readonly #signing: Pick<DeliveryContext, 'signer' | 'clock'>;
  readonly #remote: Remote;
  readonly #endpoint: string;
  readonly #signal: AbortSignal;

  /** `endpoint` is on the remote's origin. Absent, it is where git-lfs would look. */
  constructor(
    signing: Pick<DeliveryContext, 'signer' | 'clock'>,
    { remote, endpoint }: { remote: Remote; endpoint?: string },
    signal: AbortSignal,
  ) {
    this.#signing = signing;
    this.#remote = remote;
    this.#endpoint =
      endpoint?.replace(/\/+$/, '') ?? `${remote.url.replace(/(\.git)?\/*$/, '')}.git/info/lfs`;
    this.#signal = signal;
  }

  /** An object that the server lacks is passed over. */
  download(pointers: LfsPointer[], lfsDir: string): Promise<void> {
    return this.#transfer('download', pointers, async (pointer, actions) => {
      if (!actions?.download) return;
      const reply = await this.#request(actions.download, { method: 'GET' });
      await storeLfsObject(lfsDir, pointer, bodyOf(reply));
    });
  }

  /** The server names no action for an object that it already has. */
  upload(pointers: LfsPointer[], lfsDir: string): Promise<void> {
    return this.#transfer('upload', pointers, async (pointer, actions) => {
      if (!actions) throw new Problem('lfs_refused', 'The git host refused a Git LFS file.');
      if (!actions.upload) return;
      const headers = {
        'content-type': 'application/octet-stream',
        'content-length': String(pointer.size),
      };
      const body = createReadStream(lfsFile(lfsDir, pointer));
      await (await this.#request(actions.upload, { method: 'PUT', headers, body })).body.dump();
      if (!actions.verify) return;
      const verify = { method: 'POST', headers: JSON_HEADERS, body: JSON.stringify(pointer) };
      await (await this.#request(actions.verify, verify)).body.dump();
    });
  }

  /** Asks as an upload would, and sends nothing. */
  async checkUpload(): Promise<void> {
    await this.#batch('upload', [NO_CONTENT]);
  }

  async #transfer(
    operation: string,
    pointers: LfsPointer[],
    move: (pointer: LfsPointer, actions: Actions | undefined) => Promise<void>,
  ): Promise<void> {
    for (let from = 0; from < pointers.length; from += BATCH_SIZE) {
      const left = pointers.slice(from, from + BATCH_SIZE);
      const answers = await this.#batch(operation, left);
      const moveAll = async () => {
        for (let next; (next = left.pop());) await move(next, answers.get(next.oid));
      };
      for (const outcome of await Promise.allSettled(Array.from({ length: AT_ONCE }, moveAll))) {
        if (outcome.status === 'rejected') throw outcome.reason;
      }
    }
  }

  /** The actions for each object that the server did not refuse. */
  async #batch(operation: string, objects: LfsPointer[]): Promise<Map<string, Actions>> {
    const body = JSON.stringify({ operation, transfers: ['basic'], objects });
    const href = `${this.#endpoint}/objects/batch`;
    const reply = await this.#request({ href }, { method: 'POST', headers: JSON_HEADERS, body });
    const parsed = batchReply.safeParse(parseJson(await readBody(reply, 4 * 1024 * 1024)));
    if (!parsed.success) throw noLfs();
    const accepted = parsed.data.objects.filter(({ error }) => !error);
    return new Map(accepted.map(({ oid, actions }) => [oid, actions ?? {}]));
  }

  /** The seat's token and the server's headers each go only to the origin that they are for. */
  async #request({ href, header }: Action, request: HttpRequest): Promise<HttpReply> {
    const given = Object.entries(header ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    for (let url = URL.parse(href), redirects = 0; ; redirects++) {
      if (!url) throw noLfs();
      const isHome = url.origin === new URL(this.#remote.url).origin;
      const remote = isHome ? this.#remote : await admitPublic(url);
      const headers = {
        ...request.headers,
        authorization: freshToken(this.#signing, remote),
        ...(url.origin === new URL(href).origin && Object.fromEntries(given)),
      };
      const reply = await send(remote, url.href, { ...request, headers, signal: this.#signal });
      const {
        statusCode: status,
        headers: { location },
      } = reply;
      if (status < 300) return reply;
      const failure = await problemOf(reply);
      if ([404, 405, 501].includes(status)) throw noLfs();
      const mayFollow = status < 400 && request.method !== 'PUT' && redirects < MOST_REDIRECTS;
      if (!mayFollow || !location) throw failure;
      url = URL.parse(String(location), url.href);
    }
  }
}
