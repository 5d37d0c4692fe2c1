import { expect, test } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { testServer } from '../../e2e/support/practice.ts';
import { send } from './http.ts';
import { admitRemote, refuseOthersJobRepo } from './remote.ts';

// admitRemote contacts nothing, and here its names are resolved by a table.
const admit = (url, ...addresses) =>
  admitRemote(url, testConfig({ seller: { git_remote: 'https://own.invalid/r.git' } }), async () =>
    addresses.map((address) => ({ address, family: 4 })),
  );
const PUBLIC = '93.184.216.34';

test('a public https address is admitted and pinned; only relay git gets a token', async () => {
  expect(await admit('HTTPS://Example.INVALID/Repo.GIT', PUBLIC)).toMatchObject({
    signed: false,
    addresses: [{ address: PUBLIC }],
  });
  expect(await admit('https://example.invalid/git/a/b.git', PUBLIC)).toMatchObject({
    signed: true,
  });
  expect(await admit('https://own.invalid/other.git', '10.0.0.1')).toEqual({
    url: 'https://own.invalid/other.git',
    signed: false,
  });
});

test.each([
  ['http://example.invalid/r.git'],
  ['http://own.invalid/r.git'],
  ['ssh://example.invalid/r.git'],
  ['file:///r.git'],
  ['ext::true'],
  ['git@example.invalid:r.git'],
  ['/r.git'],
  ['https://user@example.invalid/r.git'],
  ['https://example.invalid/r.git?x'],
  ['https://example.invalid/r.git', '10.0.0.1'],
  ['https://example.invalid/r.git', '::ffff:127.0.0.1'],
])('%s is refused (also at %s)', async (url, ...more) => {
  await expect(admit(url, PUBLIC, ...more)).rejects.toMatchObject({ code: 'address_refused' });
});

test("another buyer's job repository is refused under any name of a host that would get a token", async () => {
  const [buyer, job] = ['b'.repeat(64), 'c'.repeat(64)];
  const signed = await admit(`https://market.invalid./git/${buyer}/${job}`, PUBLIC);
  expect(() => refuseOthersJobRepo(signed, 'public')).toThrow("another buyer's private job");
  expect(() => refuseOthersJobRepo(signed, buyer)).not.toThrow();
  const unsigned = await admit(`https://example.invalid/${buyer}/${job}`, PUBLIC);
  expect(() => refuseOthersJobRepo(unsigned, 'public')).not.toThrow();
});

test('a request goes to the address that was checked, and the name is not resolved again', async () => {
  const { port } = await testServer();
  const url = `http://pinned.invalid:${port}/`;
  const remote = { url, signed: false, addresses: [{ address: '127.0.0.1', family: 4 }] };
  const response = await send(remote, url, { signal: AbortSignal.timeout(60_000) });
  await response.body.dump();
  expect(response.statusCode).toBe(200);
});
