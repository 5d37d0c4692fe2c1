import type { IncomingMessage } from 'node:http';
import { type GitOptions, gitStream } from '../../git/git.ts';

export interface BackendReply {
  status: number;
  headers: Record<string, string>;
  body: AsyncIterable<Buffer>;
}

/** Hands one request to `git http-backend`, a CGI program. `action` is the URL after the repository. */
export async function askBackend(
  request: IncomingMessage,
  target: { dir: string; action: string; query: string },
  options: GitOptions,
): Promise<BackendReply> {
  const header = (name: string) => String(request.headers[name] ?? '');
  const output = gitStream(['http-backend'], {
    ...options,
    // Git may stop reading early, and the client must still get its answer.
    input: request.iterator({ destroyOnReturn: false }),
    // A push that a hook declines, or whose pack is bad, has said so in its output.
    okExits: [1, 128],
    env: {
      ...options.env,
      GIT_PROJECT_ROOT: target.dir,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: `/${target.action}`,
      QUERY_STRING: target.query,
      REQUEST_METHOD: request.method ?? 'GET',
      CONTENT_TYPE: header('content-type'),
      HTTP_CONTENT_ENCODING: header('content-encoding'),
      GIT_PROTOCOL: header('git-protocol'),
    },
  });
  let start = Buffer.alloc(0);
  while (!start.includes('\r\n\r\n')) {
    const chunk = await output.next();
    if (chunk.done) throw new Error('git http-backend gave no reply.');
    start = Buffer.concat([start, chunk.value]);
  }
  const headEnd = start.indexOf('\r\n\r\n');
  const lines = start.toString('latin1', 0, headEnd).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(
    lines.map((line) => line.split(': ', 2) as [string, string]),
  );
  async function* body() {
    try {
      yield start.subarray(headEnd + 4);
      yield* output;
    } finally {
      await output.return(undefined);
    }
  }
  return { status: Number.parseInt(Status), headers, body: body() };
}
