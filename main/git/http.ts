// Every request to a git host is made here, and never by git: see gateway.ts.
import * as http from '../platform/http.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import { readCapped } from '../platform/streams.ts';
import { oneLine } from '../platform/text.ts';
import type { Remote } from './remote.ts';

type HttpReply = http.HttpReply;

function unreachable(cause: unknown): Problem {
  if (cause instanceof Problem) return cause;
  const why = oneLine(String((cause as NodeJS.ErrnoException).code ?? messageOf(cause)));
  return new Problem('remote_unreachable', `The git host cannot be reached (${why}).`, {
    fix: 'Check the connection, and the address of the relay or git_remote.',
    cause,
  });
}

/** One request to `url`, which is on the remote's origin. Redirects are not followed. */
export function send(remote: Remote, url: string, request: http.HttpRequest): Promise<HttpReply> {
  // Node reads NODE_EXTRA_CA_CERTS by itself, but only at start and not in a packaged Electron.
  const { GIT_SSL_CAINFO, NODE_EXTRA_CA_CERTS } = process.env;
  return http
    .send(url, {
      ...request,
      // Some hosts speak git's protocol only to a client of that name.
      headers: { 'user-agent': 'git/2 (boxseat)', ...request.headers },
      addresses: remote.addresses,
      authorityFiles: [GIT_SSL_CAINFO ?? [], NODE_EXTRA_CA_CERTS ?? []].flat(),
    })
    .catch((error: unknown) => {
      throw unreachable(error);
    });
}

export function repoUrl({ url }: Remote, suffix: string): string {
  return url.replace(/\/+$/, '') + suffix;
}

export async function readBody(response: HttpReply, maxBytes: number): Promise<string> {
  const tooLong = () => new Problem('remote_refused', "The git host's reply is too long.");
  return String(await readCapped(bodyOf(response), maxBytes, tooLong));
}

/** A connection that breaks in the middle is a failure that may pass. */
export async function* bodyOf(response: HttpReply): AsyncGenerator<Buffer> {
  try {
    yield* response.body;
  } catch (error) {
    throw unreachable(error);
  }
}

const STATUS_MEANING: Record<number, [code: string, sentence: string, fix?: string]> = {
  401: [
    'remote_unauthorized',
    "The git host did not accept the seat's token",
    "Check this computer's clock.",
  ],
  403: [
    'remote_denied',
    'The git host denied access',
    "Check that the seat's key may use this repository.",
  ],
  404: [
    'remote_missing',
    'The git host has no such repository',
    'Check git_remote. On a relay, the seat creates its repository when it starts.',
  ],
  413: ['remote_quota', 'The repository would pass its size limit'],
};

/** Reads a reply that is not a success, and says what it means. */
export async function problemOf(response: HttpReply): Promise<Problem> {
  const status = response.statusCode;
  const said = oneLine(await readBody(response, 4096).catch(() => ''), 120);
  const heard = `(HTTP ${status}${said && `: ${said}`}).`;
  if (status === 403 && /not a relay member|relay_membership_required/.test(said)) {
    return new Problem(
      'remote_unlinked',
      'The git host admits only keys that are linked to an email.',
      {
        fix: 'Link this seat in Settings, or run boxseat link.',
      },
    );
  }
  if (status >= 300 && status < 400) {
    return new Problem(
      'remote_redirected',
      `The git host points to another address (HTTP ${status}).`,
      {
        fix: 'Use the address that it points to. A push follows no redirect.',
      },
    );
  }
  if (status >= 500 || [408, 409, 429].includes(status)) {
    return new Problem('remote_busy', `The git host is busy or failing ${heard}`);
  }
  const [code, sentence, fix] = STATUS_MEANING[status] ?? [
    'remote_refused',
    'The git host refused the request',
  ];
  return new Problem(code, `${sentence} ${heard}`, { fix });
}

export type Service = 'git-upload-pack' | 'git-receive-pack';

/** The remote's refs, read as a buyer or a pusher reads them. Costs no process. */
export async function listRefs(
  remote: Remote,
  service: Service,
  authorization: string | undefined,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const response = await send(remote, repoUrl(remote, `/info/refs?service=${service}`), {
    headers: authorization ? { authorization } : {},
    signal,
  });
  if (response.statusCode !== 200) throw await problemOf(response);
  const body = await readBody(response, 32 * 1024 * 1024);
  if (!body.startsWith(`# service=${service}`, 4)) {
    throw new Problem('remote_refused', 'That address does not answer as a git repository.');
  }
  const lines = body.matchAll(/([0-9a-f]{40}) (refs\/[^\s\0]+)/g);
  return new Map(Array.from(lines, ([, oid = '', ref = '']) => [ref, oid]));
}
