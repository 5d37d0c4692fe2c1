import * as z from 'zod/mini';
import { id, nothing, takes, text, url } from '../request.ts';
import type { AccountStatus, CodeSent, Terms } from '../views/account.ts';

const terms = z.strictObject({
  termsVersion: id,
  privacyVersion: id,
  termsUrl: url,
  privacyUrl: url,
  notices: z.array(text(4096)),
});

export const accountRequests = {
  /** From the store: it contacts nobody. */
  account: takes(nothing).gives<AccountStatus | null>(),
  refreshAccount: takes(nothing).gives<AccountStatus>(),
  accountTerms: takes(nothing).gives<Terms>(),
  requestLinkCode: takes(z.strictObject({ email: text(320), label: id, terms })).gives<CodeSent>(),
  /** A person's code. It also waits until the relay admits the key. */
  confirmLinkCode: takes(id).gives(),
  /** The same in two steps. */
  enterLinkCode: takes(
    z.strictObject({ code: id, enteredBy: z.enum(['human', 'agent']) }),
  ).gives<AccountStatus>(),
  awaitMembership: takes(nothing).gives<AccountStatus>(),
  setProductNews: takes(z.boolean()).gives<AccountStatus>(),
};
