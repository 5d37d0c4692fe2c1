import { expect, test } from 'vitest';
import { failRequests, isPush, loseReplies } from '../../../e2e/support/faults.ts';
import { publicRepo, testKey, testServer } from '../../../e2e/support/practice.ts';
import { signHttpAuth } from '../../protocol/nip98.ts';
import { gitClient, now } from '../../../e2e/fixtures/git-client.fixture.ts';

async function announced(options?) {
  const server = await testServer(options);
  const owner = testKey();
  const announce = ({ signer }) =>
    server.relay.inject(
      signer.sign({ kind: 30617, created_at: now(), tags: [['d', 'work']], content: '' }),
    );
  announce(owner);
  const url = `${server.gitBase}${owner.pubkey}/work.git`;
  const statusWith = async (token, repo = url) => {
    const authorization = signHttpAuth(owner.signer, {
      url: repo,
      method: 'POST',
      now: now(),
      ...token,
    });
    const reply = await fetch(`${repo}/info/refs?service=git-receive-pack`, {
      headers: { authorization },
    });
    await reply.text();
    return reply.status;
  };
  return { server, owner, url, announce, statusWith, client: gitClient(owner, url) };
}

test('the owner pushes, and any key reads but cannot push', async () => {
  const { url, client } = await announced();
  const commit = await client.push('refs/heads/a', { 'a.txt': 'a' });
  const reader = gitClient(testKey(), url);
  expect(await reader.refs()).toEqual({ 'refs/heads/a': commit });
  await expect(reader.push('refs/heads/b', { 'b.txt': 'b' })).rejects.toThrow('403');
  await expect(client.push('refs/heads/a+b', { 'b.txt': 'b' })).rejects.toThrow('invalid ref name');
});

test('a repository exists only once announced, and only for the first to announce its id', async () => {
  const { server, owner, announce, statusWith } = await announced();
  const rival = testKey();
  announce(rival);
  expect(await statusWith({})).toBe(200);
  expect(await statusWith({}, `${server.gitBase}${owner.pubkey}/other.git`)).toBe(404);
  expect(await statusWith({}, `${server.gitBase}${rival.pubkey}/work.git`)).toBe(404);
});

test('a token must be fresh and name the repository, unless it is scoped and within the cap', async () => {
  const { server, url, statusWith } = await announced({ tokenCapSecs: 7200 });
  const old = { now: now() - 300 };
  const ref = 'refs/heads/a';
  expect((await fetch(`${url}/info/refs?service=git-upload-pack`)).status).toBe(401);
  expect(await statusWith({ url: `${url}/info/refs` })).toBe(401);
  expect(await statusWith(old)).toBe(401);
  expect(await statusWith({ ...old, ref })).toBe(401);
  expect(await statusWith({ ...old, expiration: now() + 3600 })).toBe(401);
  expect(await statusWith({ ...old, ref, expiration: now() + 3600 })).toBe(200);
  expect(await statusWith({ ...old, ref, expiration: now() - 1 })).toBe(401);
  expect(await statusWith({ ref, expiration: now() + 8000 })).toBe(401);
  const about = await (await fetch(server.origin)).json();
  expect(about.limitation.scoped_token_max_lifetime_secs).toBe(7200);
});

test('a scoped token pushes its own ref only, except on a relay that knows no scopes', async () => {
  const scope = { ref: 'refs/heads/a' };
  const { client } = await announced();
  await expect(client.push('refs/heads/b', { f: '' }, scope)).rejects.toThrow('hook declined');
  await client.push('refs/heads/a', { f: '' }, scope);
  expect(Object.keys(await client.refs())).toEqual(['refs/heads/a']);

  const older = await announced({ tokenCapSecs: 0 });
  await older.client.push('refs/heads/b', { f: '' }, scope);
  const about = await (await fetch(older.server.origin)).json();
  expect(about.limitation).not.toHaveProperty('scoped_token_max_lifetime_secs');
});

test('a push collides with one that is still arriving', async () => {
  const { server, owner, url, client } = await announced();
  const arrived = new Promise((resolve) => {
    server.intercept((exchange, pass) => resolve(pass()));
  });
  let upload;
  const slow = fetch(`${url}/git-receive-pack`, {
    method: 'POST',
    duplex: 'half',
    headers: {
      authorization: signHttpAuth(owner.signer, { url, method: 'POST', now: now() }),
      'content-type': 'application/x-git-receive-pack-request',
    },
    body: new ReadableStream({
      start: (controller) => (upload = controller).enqueue(Buffer.from('00')),
    }),
  });
  await arrived;
  await expect(client.push('refs/heads/a', { f: '' })).rejects.toThrow('409');
  upload.enqueue(Buffer.from('00'));
  upload.close();
  await (await slow).text();
  await client.push('refs/heads/a', { f: '' });
});

test('a failed push leaves nothing, and one whose reply is lost has landed', async () => {
  const { server, client } = await announced();
  failRequests(server, isPush, { times: 1 });
  await expect(client.push('refs/heads/a', { f: '' })).rejects.toThrow('503');
  expect(await client.refs()).toEqual({});
  loseReplies(server, isPush);
  await expect(client.push('refs/heads/a', { f: '' })).rejects.toThrow('git push failed');
  expect(await client.refs()).toHaveProperty(['refs/heads/a']);
});

test('a key that is not a member is refused', async () => {
  const { statusWith } = await announced({ isMember: () => false });
  expect(await statusWith({})).toBe(403);
});

test('a public repository is read with no token and written by nobody', async () => {
  const base = await publicRepo(await testServer(), { 'é dir/a "b".txt': 'a' });
  const reply = await fetch(`${base.url}/info/refs?service=git-upload-pack`);
  expect(await reply.text()).toContain(`${base.oid} refs/heads/main`);
  await expect(gitClient(testKey(), base.url).push('refs/heads/a', { f: '' })).rejects.toThrow(
    '403',
  );
});
