import { expect, test } from 'vitest';
import { sharedJson } from '../../../e2e/support/needs.ts';
import { createSigner, generateSecretKey } from '../../protocol/events.ts';
import { Store } from '../../home/store/store.ts';
import { EMAIL, openAccount } from '../../../e2e/fixtures/account.fixture.ts';
import { createAccount } from './account.ts';
import { explainRelayRefusal } from './relay-refusals.ts';

const vectors = sharedJson('protocol/vectors-v2.json');
const failure = (call) => call.then(expect.unreachable, (error) => error);

test('[V2.20 link accepts] a code links the key and records the Terms', async () => {
  const { account, server, request, store, signer, parts } = await openAccount();
  const topics = [];
  store.onChange(({ topic }) => topics.push(topic));
  expect(await request({ email: ` ${EMAIL}\n` })).toEqual({ expiresInSecs: 600, maxAttempts: 5 });
  expect(account.termsAccepted()).toBe(false);

  const pasted = server.codeFor(EMAIL).replace(/^.../, ' $& ');
  expect(await account.confirm(pasted)).toEqual({
    linked: true,
    email: EMAIL,
    label: 'laptop',
    termsVersion: '20270101',
    member: 'added',
    marketing: 'subscribed',
  });
  expect(server.links.get(signer.pubkey).code_entered_by).toBe('human');
  await account.status();
  expect(topics).toEqual(['account']);
  expect(createAccount(parts).termsAccepted()).toBe(true);
  const otherKey = createSigner(generateSecretKey());
  expect(createAccount({ ...parts, signer: otherKey }).termsAccepted()).toBe(false);
});

test('[V2.20 link refuses] wrong codes count down and accept nothing', async () => {
  const { account, server, request, wrongCode } = await openAccount();
  await request();
  expect((await failure(account.confirm('12345'))).code).toBe('malformed_code');
  for (const left of ['4 attempts', '3 attempts', '2 attempts', '1 attempt ', '0 attempts']) {
    expect((await failure(account.confirm(wrongCode()))).fix).toContain(left);
  }
  expect((await failure(account.confirm(server.codeFor(EMAIL)))).code).toBe('too_many_attempts');
  expect(account.termsAccepted()).toBe(false);
});

test('the limits on codes each give their own problem', async () => {
  const { account, server, request, clock } = await openAccount();
  expect((await failure(account.confirm('123456'))).code).toBe('no_pending_code');
  expect((await failure(account.setMarketing(false))).code).toBe('not_registered');
  await request();
  expect(await failure(request())).toMatchObject({ code: 'resend_cooldown' });
  expect((await failure(request())).fix).toContain('in 60 seconds');
  clock.skip(601_000);
  expect((await failure(account.confirm(server.codeFor(EMAIL)))).code).toBe('code_expired');
  for (let sent = 1; sent < 5; sent++) await request().then(() => clock.skip(61_000));
  expect((await failure(request())).code).toBe('rate_limited');
  await account.confirm(server.codeFor(EMAIL));
  const other = await failure(request({ email: 'other@example.com' }));
  expect(other.code).toBe('key_linked_to_other_email');
});

test('a bad email or label is refused before any code is sent', async () => {
  const { server, request } = await openAccount();
  expect((await failure(request({ email: 'seller' }))).code).toBe('invalid_email');
  expect((await failure(request({ label: 'café' }))).code).toBe('invalid_label');
  expect(server.requests).not.toContain('POST /account/link/request');
});

test('[V2.20 single-use-auth accepts] calls within one second each have their own token', async () => {
  const { account } = await openAccount();
  expect([await account.status(), await account.status()]).toEqual([
    { linked: false },
    { linked: false },
  ]);
});

test('[V2.20 single-use-auth refuses] a skewed clock is named, and no token follows a redirect', async () => {
  const { account, server } = await openAccount({ skewMs: 90_000 });
  expect((await failure(account.status())).message).toContain('clock');
  server.answerNext(307, {}, { location: `${server.hosted.site}/elsewhere` });
  expect((await failure(account.status())).code).toBe('account_unexpected');
  expect(server.requests).not.toContain('GET /elsewhere');
});

test('[V2.20 messages accepts] every error code has a sentence of its own and a fix', async () => {
  const { account, server } = await openAccount();
  const codes = {
    400: 'invalid_body invalid_email invalid_label unknown_terms_version unknown_privacy_version unknown_notice_version invalid_entered_by wrong_code',
    401: 'missing_auth malformed_auth wrong_kind bad_signature stale_auth url_mismatch method_mismatch payload_missing payload_mismatch replayed_auth',
    404: 'no_pending_code not_registered',
    409: 'key_linked_to_other_email',
    410: 'code_expired',
    429: 'resend_cooldown rate_limited too_many_attempts',
    500: 'internal',
    502: 'email_send_failed',
    503: 'legal_versions_unavailable',
  };
  const sentences = new Set();
  for (const [status, names] of Object.entries(codes)) {
    for (const code of names.split(' ')) {
      server.answerNext(Number(status), { error: code, message: 'x' });
      const problem = await failure(account.status());
      expect(problem).toMatchObject({ code, fix: expect.stringMatching(/\.$/) });
      sentences.add(problem.message);
    }
  }
  expect(sentences.size).toBe(28);
});

test.each([
  [418, { error: 'new_code', message: '\u001b[31mtea\npot' }, '(HTTP 418): "tea pot".'],
  [200, { registered: true }, '(HTTP 200).'],
  [502, '<html>', '(HTTP 502).'],
  [200, { registered: false, padding: 'x'.repeat(70_000) }, '(HTTP 200).'],
])('[V2.20 messages refuses] strange answer %# records nothing', async (status, body, ending) => {
  const { account, server } = await openAccount();
  server.answerNext(status, body);
  expect((await failure(account.status())).message).toContain(ending);
  expect(account.lastKnown()).toBeUndefined();
});

test('a service that is down is named', async () => {
  const { account, server } = await openAccount();
  await server.close();
  const problem = await failure(account.status());
  expect(problem.code).toBe('account_unreachable');
  expect(problem.message).toContain('ECONNREFUSED');
});

test('a confirmation whose reply is lost still ends linked', async () => {
  const { account, server, request } = await openAccount();
  await request();
  server.loseNextReply();
  expect(await account.confirm(server.codeFor(EMAIL))).toMatchObject({ linked: true });
  expect(account.termsAccepted()).toBe(true);
});

test('a key that was linked elsewhere learns so from its status', async () => {
  const { link, parts } = await openAccount();
  await link();
  const moved = createAccount({ ...parts, store: new Store(':memory:') });
  expect(moved.termsAccepted()).toBe(false);
  await moved.status();
  expect(moved.termsAccepted()).toBe(true);
  expect(await moved.setMarketing(false)).toMatchObject({ marketing: 'unsubscribed' });
  expect(moved.lastKnown()).toMatchObject({ email: EMAIL, marketing: 'unsubscribed' });
});

test('membership is polled through passing trouble', async () => {
  const { account, server, link } = await openAccount({ pollsUntilMember: 3 });
  expect(await link()).toMatchObject({ member: 'pending' });
  server.answerNext(500, { error: 'internal' });
  expect(await account.awaitMembership()).toMatchObject({ member: 'added' });
});

test('the wait for membership ends', async () => {
  const { account, link } = await openAccount({ pollsUntilMember: Infinity });
  expect((await failure(account.awaitMembership())).code).toBe('not_registered');
  await link();
  expect((await failure(account.awaitMembership())).code).toBe('membership_pending');
  expect(await failure(account.awaitMembership(AbortSignal.abort('stopped')))).toBe('stopped');
});

test('the Terms name the fee and the news, and fall back to the last known version', async () => {
  const { account, server } = await openAccount();
  const terms = await account.terms();
  expect(terms.termsUrl).toBe(`${server.hosted.site}/terms/20270101`);
  expect(terms.privacyUrl).toBe(`${server.hosted.site}/privacy/20261123`);
  expect(terms.notices.join(' ')).toMatch(/accepts.*Terms.*10%.*product news/);
  server.answerNext(200, { current: { terms: '../../x', privacy: '1' } });
  expect((await account.terms()).termsVersion).toBe('20261123');
  await server.close();
  expect((await account.terms()).privacyVersion).toBe('20261123');
});

test.skipIf(!vectors)("upstream's version list is read", async () => {
  const { account, server } = await openAccount();
  const { data } = vectors.sets.find(({ name }) => name === 'legal-versions');
  server.answerNext(200, { ...data, current: { ...data.current, terms: data.terms[0] } });
  expect((await account.terms()).termsVersion).toBe('20261029');
});

test.each([
  ['restricted: not a relay member', 'not_linked'],
  ['{"error":"relay_membership_required"}', 'not_linked'],
  ['restricted: you were removed from this relay', 'removed'],
  ['blocked: spam', 'banned'],
  ['auth-required: not authenticated', 'auth_required'],
  ['restricted: p-gated events require #p matching your pubkey', 'auth_required'],
  ['auth-required: verification failed', 'auth_failed'],
  ['rate-limited: quota exceeded; retry in 3s', 'rate_limited'],
  ['invalid: event timestamp too far from server time', 'clock_skew'],
  ['restricted: unknown event kind', 'unknown_kind'],
  ['error: database error', 'relay_error'],
  ['pow: more work', 'relay_refused'],
])('the relay saying "%s" is %s', (text, code) => {
  expect(explainRelayRefusal(text).code).toBe(code);
});
