import { Problem } from '../../platform/problem.ts';
import type { accountRequests } from '../../api/requests/account.ts';
import { isHostedRelay } from '../../home/config/hosted-market.ts';
import type { Operator } from '../operator/operator.ts';
import type { Handlers } from './types.ts';

/** A seat on another relay tells the hosted market nothing. */
function hostedAccount({ node: { account, config, hosted } }: Operator) {
  const relay = config().relay_url;
  if (isHostedRelay(relay, hosted)) return account;
  throw new Problem(
    'not_hosted',
    `Only the hosted market links keys, and this seat uses ${relay}.`,
    {
      fix: `To sell there, set relay_url to ${hosted.relayUrl}.`,
    },
  );
}

async function awaitMembership(operator: Operator) {
  const status = await hostedAccount(operator).awaitMembership();
  operator.wake();
  return status;
}

export const accountHandlers: Handlers<typeof accountRequests> = {
  account: ({ node }) => node.account.lastKnown() ?? null,
  refreshAccount: (operator) => hostedAccount(operator).status(),
  accountTerms: (operator) => hostedAccount(operator).terms(),
  requestLinkCode: (operator, link) => hostedAccount(operator).request(link),
  async confirmLinkCode(operator, code) {
    await hostedAccount(operator).confirm(code, 'human');
    await awaitMembership(operator);
  },
  async enterLinkCode(operator, { code, enteredBy }) {
    const status = await hostedAccount(operator).confirm(code, enteredBy);
    operator.wake();
    return status;
  },
  awaitMembership,
  setProductNews: (operator, wanted) => hostedAccount(operator).setMarketing(wanted),
};
