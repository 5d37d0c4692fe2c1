import * as z from 'zod/mini';
import { id, nothing, path, request, text } from '../request.ts';

const terms = z.strictObject({
  termsVersion: id,
  privacyVersion: id,
  termsUrl: path,
  privacyUrl: path,
  notices: z.array(path),
});

export const accountRequests = {
  /** From the store: it contacts nobody. */
  account: request(nothing, ({ node }) => node.account.lastKnown() ?? null),
  refreshAccount: request(nothing, ({ node }) => node.account.status()),
  accountTerms: request(nothing, ({ node }) => node.account.terms()),
  requestLinkCode: request(
    z.strictObject({ email: text(320), label: id, terms }),
    ({ node }, link) => node.account.request(link),
  ),
  confirmLinkCode: request(id, async (operator, code) => {
    const { account } = operator.node;
    await account.confirm(code, 'human');
    await account.awaitMembership();
    operator.wake();
  }),
  setProductNews: request(z.boolean(), ({ node }, wanted) => node.account.setMarketing(wanted)),
};
