import { expect, test } from 'vitest';
import { EMAIL, openAccount } from '../../e2e/fixtures/account.fixture.ts';
import { runLink } from './link-dialogue.ts';

/** Runs the command's steps. With `answers`, a person is at the terminal. */
async function run(account, flags, answers?) {
  const shown = [];
  const values = [];
  const ask = async (question) => {
    shown.push(question);
    return answers.shift()();
  };
  await runLink(account, flags, {
    note: (text) => shown.push(text),
    print: (value, text) => [values.push(value), shown.push(text)],
    ask: answers && ask,
  });
  expect(values).toHaveLength(1);
  return { value: values[0], screen: shown.join('\n') };
}

test('[V2.20 terms-first accepts] a person sees Terms, fee and news before the code', async () => {
  const { account, server, wrongCode } = await openAccount({ pollsUntilMember: 2 });
  const answers = [() => EMAIL, () => 'abc', wrongCode, () => server.codeFor(EMAIL)];
  const { value, screen } = await run(account, {}, answers);
  expect(screen).toMatch(/Email: .*10%.*product news.*\/terms\/20270101.*Code: /s);
  expect(screen).toContain('4 attempts left');
  expect(value).toEqual({
    status: 'linked',
    email: EMAIL,
    label: 'Boxseat',
    terms_version: '20270101',
    relay_member: 'added',
    marketing: 'subscribed',
  });
});

test('[V2.20 terms-first refuses] a script gets the notices, and needs a second step to accept', async () => {
  const { account, server, signer } = await openAccount();
  const { value } = await run(account, { email: EMAIL, label: 'rack 2' });
  expect(value).toMatchObject({ status: 'code_sent', notices: { length: 3 } });
  expect(account.termsAccepted()).toBe(false);

  const linked = await run(account, { code: server.codeFor(EMAIL), productNews: 'off' });
  expect(linked.value).toMatchObject({ label: 'rack 2', marketing: 'unsubscribed' });
  expect(server.links.get(signer.pubkey).code_entered_by).toBe('agent');
});

test('an unlinked key needs an email, and --status changes nothing', async () => {
  const { account, server } = await openAccount();
  await expect(run(account, {})).rejects.toMatchObject({ code: 'usage' });
  expect((await run(account, { status: true })).value).toEqual({ status: 'not_linked' });
  expect(new Set(server.requests)).toEqual(new Set(['GET /account/status']));
});

test('a linked key is reported, and is not linked again', async () => {
  const { account, link } = await openAccount();
  await link();
  expect((await run(account, { email: EMAIL.toUpperCase() })).value.status).toBe('linked');
  await expect(run(account, { email: 'other@example.com' })).rejects.toMatchObject({
    code: 'key_linked_to_other_email',
  });
});
