import { Problem } from '../platform/problem.ts';
import type { Route } from './gateway.ts';
import { gitStream } from './git.ts';
import { problemOf, readBody, repoUrl, send } from './http.ts';
import { type Parcel, refusedPush } from './send-commit.ts';

const NO_COMMIT = '0'.repeat(40);
const LONGEST_REPORT_BYTES = 65_536;

/**
 * A commit with no parent shares nothing with the remote, so there is nothing to negotiate. One
 * request carries its pack, which saves a round trip and three processes over `git push`. Naming no
 * commit as the old value makes the remote refuse a ref that exists.
 */
export async function sendRootCommit(
  gitDir: string,
  { remote, service, authorize, signal }: Route,
  { commit, ref }: Parcel,
): Promise<void> {
  async function* body() {
    const command = `${NO_COMMIT} ${commit} ${ref}\0 report-status`;
    yield `${(command.length + 4).toString(16).padStart(4, '0')}${command}0000`;
    const packing = ['pack-objects', '--revs', '--stdout', '--quiet'];
    yield* gitStream(packing, { gitDir, input: `${commit}\n`, signal });
  }
  const authorization = authorize(remote, undefined);
  const headers = {
    'content-type': `application/x-${service}-request`,
    accept: `application/x-${service}-result`,
    ...(authorization && { authorization }),
  };
  const request = { method: 'POST', headers, body: body(), signal };
  const reply = await send(remote, repoUrl(remote, `/${service}`), request);
  if (reply.statusCode !== 200) throw await problemOf(reply);
  const report = await readBody(reply, LONGEST_REPORT_BYTES);
  if (!reply.headers['content-type']?.startsWith(headers.accept)) {
    throw new Problem('remote_refused', 'That address does not answer as a git repository.');
  }
  if (report.includes(`ok ${ref}\n`)) return;
  throw refusedPush(/[0-9a-f]{4}ng \S+ (.*)/.exec(report)?.[1]);
}
