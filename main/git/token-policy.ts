import type { Reason } from '../platform/problem.ts';
import { parseJson } from '../platform/text.ts';
import { deliveryRemote } from '../home/config/market-addresses.ts';
import type { DeliveryContext } from './context.ts';
import { effectiveDeliveryPath } from './effective-path.ts';
import { problemOf, readBody, send } from './http.ts';
import { admitRemote, type Remote } from './remote.ts';

export interface TokenPolicy {
  status: 'pass' | 'fail';
  reason: Reason;
}

interface RelayInformation {
  limitation?: { scoped_token_max_lifetime_secs?: unknown };
}

/** From the NIP-11 document at the remote's origin. Undefined when it states no cap. */
async function advertisedCap(remote: Remote): Promise<number | undefined> {
  const response = await send(remote, new URL('/', remote.url).href, {
    headers: { accept: 'application/nostr+json' },
    signal: AbortSignal.timeout(10_000),
  });
  if (response.statusCode !== 200) throw await problemOf(response);
  const information = parseJson(await readBody(response, 65_536)) as RelayInformation | undefined;
  const cap = information?.limitation?.scoped_token_max_lifetime_secs;
  return typeof cap === 'number' && cap > 0 ? cap : undefined;
}

/** Whether the git host can honour the push tokens that container delivery would use. */
export async function checkTokenPolicy({ config, signer }: DeliveryContext): Promise<TokenPolicy> {
  const { sandbox } = config();
  const { path, reason } = effectiveDeliveryPath(sandbox, process.getuid?.());
  const verdict = (status: TokenPolicy['status'], code: string, detail: string, fix?: string) => ({
    status,
    reason: {
      code,
      sentence: `Delivery path: ${path}. ${reason.sentence} ${detail}`,
      ...(fix && { fix }),
    },
  });
  if (path === 'host') return verdict('pass', 'host_path', 'No token leaves the seat.');
  const remote = await admitRemote(deliveryRemote(config(), signer.pubkey), config());
  if (!remote.signed)
    return verdict(
      'pass',
      'no_tokens',
      "The remote is not a relay's git host, and takes no token.",
    );

  const cap = await advertisedCap(remote).catch(() => 'unreadable' as const);
  const needed = sandbox.container_delivery_token_cap_secs;
  const said = {
    string: "The relay's token cap could not be read.",
    undefined: 'The relay states no token cap.',
    number: `The relay lets a scoped token last ${cap} s.`,
  }[typeof cap as 'string' | 'undefined' | 'number'];
  if (sandbox.container_delivery_token === 'fresh-after-agent') {
    return verdict(
      'pass',
      'fresh_tokens',
      `Tokens are signed after the agent has ended, and need no cap. ${said}`,
    );
  }
  const useFresh = 'Set container_delivery_token = "fresh-after-agent"';
  if (typeof cap !== 'number') {
    return verdict(
      'fail',
      cap ? 'token_cap_unreadable' : 'token_cap_absent',
      `Long-lived tokens need the relay's support. ${said}`,
      `${useFresh}.`,
    );
  }
  if (cap < needed) {
    return verdict(
      'fail',
      'token_cap_too_low',
      `${said} That is less than the ${needed} s configured.`,
      `${useFresh}, or lower container_delivery_token_cap_secs to ${cap}.`,
    );
  }
  return verdict('pass', 'long_lived_tokens', `Long-lived tokens last up to ${needed} s. ${said}`);
}
