import { onTestFinished } from 'vitest';
import { startAccountServer } from '../../e2e/support/account-server.ts';
import { createSigner, generateSecretKey } from '../protocol/events.ts';
import { Store } from '../store/store.ts';
import { createAccount } from './account.ts';

export const EMAIL = 'seller@example.com';

/** An account against a loopback service. Both share a clock on which every wait passes at once. */
export async function openAccount({ pollsUntilMember = 0, skewMs = 0 } = {}) {
  let now = Date.now();
  const clock = {
    now: () => now,
    skip: (ms) => void (now += ms),
    after(ms, action) {
      now += ms;
      const timer = setImmediate(() => action());
      return () => clearImmediate(timer);
    },
  };
  const server = await startAccountServer({ now: () => now + skewMs, pollsUntilMember });
  onTestFinished(() => server.close());
  const parts = {
    store: new Store(':memory:'),
    signer: createSigner(generateSecretKey()),
    clock,
    hosted: server.hosted,
  };
  const account = createAccount(parts);
  const request = async (fields = {}) =>
    account.request({ email: EMAIL, label: 'laptop', terms: await account.terms(), ...fields });
  const link = async () => {
    await request();
    return account.confirm(server.codeFor(EMAIL));
  };
  const wrongCode = () => (server.codeFor(EMAIL) === '000000' ? '000001' : '000000');
  return { ...parts, parts, account, server, request, link, wrongCode };
}
