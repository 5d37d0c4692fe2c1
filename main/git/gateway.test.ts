import { expect, test } from 'vitest';
import { recordRequests } from '../../e2e/support/faults.ts';
import { publicRepo, testServer } from '../../e2e/support/practice.ts';
import { Gateway } from './gateway.ts';

test('it serves one service of one repository, and only to whoever holds the secret', async () => {
  const server = await testServer();
  const { url } = await publicRepo(server, { a: '1' });
  const requests = recordRequests(server);
  const gateway = new Gateway({
    remote: { url, signed: false },
    service: 'git-upload-pack',
    authorize: () => undefined,
    maxBytes: 10_000,
    signal: new AbortController().signal,
  });
  await gateway.onLoopback(async (address) => {
    const statusOf = async (path, authorization = address.authorization) =>
      (await fetch(address.url + path, { headers: { authorization } })).status;
    expect(await statusOf('/info/refs?service=git-upload-pack', 'Bearer guess')).toBe(403);
    expect(await statusOf('/info/refs?service=git-receive-pack')).toBe(403);
    expect(await statusOf('/other.git/info/refs?service=git-upload-pack')).toBe(403);
    expect(requests).toEqual([]);
    expect(await statusOf('/info/refs?service=git-upload-pack')).toBe(200);
  });
  expect(requests[0].headers.authorization).toBeUndefined();
});
