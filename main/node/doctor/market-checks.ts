import { unixNow } from '../../platform/clock.ts';
import { send } from '../../platform/http.ts';
import { silentLog } from '../../platform/log.ts';
import { messageOf, problemFrom, reasonOf } from '../../platform/problem.ts';
import { count } from '../../platform/text.ts';
import { isHostedRelay } from '../../home/config/hosted-market.ts';
import { deliveryRemote } from '../../home/config/market-addresses.ts';
import type { Assembly } from '../assemble.ts';
import { KIND } from '../../protocol/kinds.ts';
import { isReviewableRepo } from '../../protocol/repos.ts';
import { RelayConnection } from '../../market/relay/connection.ts';
import { checkMint } from '../../wallet/check-mint.ts';
import { type Check, fail, type Finding, pass, warn } from './check.ts';

// The relay refuses a sign-in that is more than 60 s off.
const SKEW_SECS = { warn: 20, fail: 55 };

/** What needs the relay, the git host or a mint. */
export function marketChecks(node: Assembly, { canary = false, readOnly = false }): Check[] {
  const { accepted_mints, extra_mints } = node.config();
  const mints = [...new Set([...accepted_mints, ...extra_mints])];
  return [
    { id: 'clock', run: () => checkClock(node) },
    {
      id: 'relay',
      run: () => checkRelay(node, readOnly),
      remedy: 'reconnect',
      provenAtStart: true,
    },
    { id: 'account link', run: () => checkAccount(node), remedy: 'link_account' },
    ...mints.map((url): Check => ({
      id: `mint ${url}`,
      run: () => checkOneMint(url),
      remedy: 'edit_mints',
    })),
    { id: 'delivery remote', run: () => checkRemote(node) },
    ...(canary && !readOnly ? [{ id: 'relay canary', run: () => testPushTokens(node) }] : []),
  ];
}

async function checkClock({ config, clock }: Assembly): Promise<Finding> {
  const unknown = (cause: string) =>
    warn({
      sentence: `The clock could not be compared with the relay's: ${cause}.`,
      fix: 'See the relay check.',
    });
  let date: string | undefined;
  try {
    const reply = await send(config().relay_url.replace(/^ws/, 'http'), {
      headers: { accept: 'application/nostr+json' },
      signal: AbortSignal.timeout(10_000),
    });
    await reply.body.dump();
    date = reply.headers.date?.toString();
  } catch (error) {
    return unknown(messageOf(error));
  }
  const skew = Math.round((clock.now() - Date.parse(date ?? '')) / 1000);
  if (Number.isNaN(skew)) return unknown('it gives no date');
  if (Math.abs(skew) < SKEW_SECS.warn) return pass("The clock agrees with the relay's.");
  const words = {
    sentence: `This computer's clock is ${count(Math.abs(skew), 'second')} ${skew > 0 ? 'ahead of' : 'behind'} the relay's.`,
    fix: 'Switch on automatic time in your system settings.',
  };
  return Math.abs(skew) < SKEW_SECS.fail ? warn(words) : fail(words);
}

/** Signs in on a socket of its own, and writes the seat's profile back unchanged. */
async function checkRelay(
  { config, signer, clock }: Assembly,
  readOnly: boolean,
): Promise<Finding> {
  const relay = new RelayConnection({ url: config().relay_url, signer, clock, log: silentLog });
  try {
    await new Promise<void>((resolve) => {
      relay.onChange(resolve);
      relay.start();
    });
    if (relay.reason) throw problemFrom(relay.reason);
    const found = await relay.query([{ kinds: [KIND.profile], authors: [signer.pubkey] }]);
    if (readOnly) return pass(`Signed in to ${relay.url}. Nothing is written before you go live.`);
    const profile = found.find(
      ({ kind, pubkey }) => kind === KIND.profile && pubkey === signer.pubkey,
    );
    const { tags = [], content = '{}' } = profile ?? {};
    await relay.publish(
      signer.sign({ kind: KIND.profile, tags, content, created_at: unixNow(clock) }),
    );
    return pass(`Signed in to ${relay.url}, and it accepted a write.`);
  } finally {
    await relay.stop();
  }
}

async function checkAccount({ config, hosted, account }: Assembly): Promise<Finding> {
  if (!isHostedRelay(config().relay_url, hosted)) return pass('Only the hosted market needs one.');
  const status = await account.status();
  if (!status.linked) {
    return fail({
      sentence:
        'The hosted market admits only keys that are linked to an email, and this one is not.',
      fix: 'Link it in Settings, or run "boxseat link".',
    });
  }
  if (status.member !== 'pending') return pass('The key is linked to an email.');
  return warn({
    sentence: 'The key is linked, and the relay has yet to admit it.',
    fix: 'Wait a minute.',
  });
}

async function checkOneMint(url: string): Promise<Finding> {
  const { inputFeePpk, canWithdraw } = await checkMint(url);
  const fee =
    inputFeePpk > 0 ? `${count(inputFeePpk, 'sat')} for 1,000 coins that it redeems` : 'no fee';
  const sentence = `It answers, and charges ${fee}.`;
  if (canWithdraw) return pass(sentence);
  return warn({
    sentence: `${sentence} It offers no Lightning withdrawal.`,
    fix: 'Prefer another mint.',
  });
}

async function checkRemote({ config, signer, delivery, hosted }: Assembly): Promise<Finding> {
  const remote = deliveryRemote(config(), signer.pubkey);
  try {
    await delivery.checkRemote(remote);
  } catch (error) {
    if (reasonOf(error).code !== 'remote_missing') throw error;
    const fix =
      "Start the seat: on the relay's git host it creates the repository. Elsewhere, create it yourself.";
    return warn({ sentence: `${remote} does not exist yet.`, fix });
  }
  const { relay_url } = config();
  if (!isHostedRelay(relay_url, hosted) || isReviewableRepo(remote, relay_url)) {
    return pass(`${remote} takes our pushes.`);
  }
  return warn({
    sentence: `${remote} takes our pushes, but the market's reviewer reads only its own git host, so public jobs would go unpaid.`,
    fix: 'Remove seller.git_remote from config.toml.',
  });
}

async function testPushTokens({ delivery }: Assembly): Promise<Finding> {
  const { scope, expiration } = await delivery.testPushTokens();
  const sentence = `Ref scope: ${scope}. Token expiration: ${expiration}.`;
  if (scope === 'enforced' && expiration === 'deployed') return pass(sentence);
  return warn({ sentence, fix: 'Keep sandbox.container_delivery_token at "fresh-after-agent".' });
}
