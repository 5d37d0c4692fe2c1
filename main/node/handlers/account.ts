import type { accountRequests } from '../../api/requests/account.ts';
import type { Handlers } from './types.ts';

export const accountHandlers: Handlers<typeof accountRequests> = {
  account: ({ node }) => node.account.lastKnown() ?? null,
  refreshAccount: ({ node }) => node.account.status(),
  accountTerms: ({ node }) => node.account.terms(),
  requestLinkCode: ({ node }, link) => node.account.request(link),
  async confirmLinkCode(operator, code) {
    const { account } = operator.node;
    await account.confirm(code, 'human');
    await account.awaitMembership();
    operator.wake();
  },
  setProductNews: ({ node }, wanted) => node.account.setMarketing(wanted),
};
