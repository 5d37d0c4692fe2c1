import { unixNow } from '../platform/clock.ts';
import { reasonOf } from '../platform/problem.ts';
import { deliveryRemote } from '../home/config/market-addresses.ts';
import { type HttpAuthRequest, signHttpAuth } from '../protocol/nip98.ts';
import { type DeliveryContext, MIB } from './context.ts';
import { Gateway } from './gateway.ts';
import { createGitDir } from './git-dir.ts';
import { listRefs } from './http.ts';
import { admitRemote, type Remote } from './remote.ts';
import { pushRefspec } from './send-commit.ts';
import { freshToken } from './tokens.ts';
import { writeCommit } from './write-commit.ts';

export interface TokenTestReport {
  /** Whether a token scoped to one ref is refused for another. */
  scope: 'enforced' | 'not-enforced' | 'inconclusive';
  /** Whether a scoped token lasts until its expiration. */
  expiration: 'deployed' | 'not-deployed' | 'inconclusive';
  /** One for each step, and last the verdict. */
  lines: string[];
}

const STEP_MS = 30_000;
const AGE_SECS = 300;

/** Runs a step, notes how it went, and gives `accepted` or the code of the refusal. */
type Step = (title: string, action: (signal: AbortSignal) => Promise<unknown>) => Promise<string>;

async function testScope(
  context: DeliveryContext,
  remote: Remote,
  gitDir: string,
  step: Step,
): Promise<TokenTestReport['scope']> {
  createGitDir(gitDir);
  const { commit } = await writeCommit(gitDir, {
    ref: 'refs/canary',
    parent: undefined,
    edits: [],
    message: 'Canary\n',
  });
  const push = (title: string, refspec: string, scope: string) =>
    step(title, (signal) => {
      const authorize = () => freshToken(context, remote, scope);
      const gateway = new Gateway({
        remote,
        service: 'git-receive-pack',
        authorize,
        maxBytes: 64 * MIB,
        signal,
      });
      return gateway.onLoopback((address) => pushRefspec(gitDir, address, [refspec], signal));
    });
  const scoped = `refs/heads/canary/${unixNow(context.clock)}-scope`;
  const other = scoped.replace(/scope$/, 'other');
  const outside = await push("Push outside the token's scope", `${commit}:${other}`, scoped);
  const inside = await push("Push inside the token's scope", `${commit}:${scoped}`, scoped);
  if (outside === 'accepted') await push(`Delete ${other}`, `:${other}`, other);
  if (inside === 'accepted') await push(`Delete ${scoped}`, `:${scoped}`, scoped);
  if (outside === 'accepted') return 'not-enforced';
  return inside === 'accepted' && ['push_refused', 'remote_denied'].includes(outside)
    ? 'enforced'
    : 'inconclusive';
}

async function testExpiration(
  { signer, clock }: DeliveryContext,
  remote: Remote,
  step: Step,
): Promise<TokenTestReport['expiration']> {
  const now = unixNow(clock);
  const present = (title: string, claims: Partial<HttpAuthRequest>) =>
    step(title, (signal) => {
      const token = signHttpAuth(signer, { url: remote.url, method: 'POST', now, ...claims });
      return listRefs(remote, 'git-receive-pack', token, signal);
    });
  const lasting = { ref: `refs/heads/canary/${now}-expiry`, expiration: now + 3600 };
  const controls = [
    await present('A fresh token', {}),
    await present('A fresh scoped token', lasting),
    await present(`A token ${AGE_SECS} s old`, { now: now - AGE_SECS }),
  ];
  const aged = await present(`A scoped token ${AGE_SECS} s old that has not expired`, {
    ...lasting,
    now: now - AGE_SECS,
  });
  if (controls.join() !== 'accepted,accepted,remote_unauthorized') return 'inconclusive';
  if (aged === 'accepted') return 'deployed';
  return aged === 'remote_unauthorized' ? 'not-deployed' : 'inconclusive';
}

/** Tries the seat's own remote with real tokens. It pushes test refs, and deletes them again. */
export async function testPushTokens(
  context: DeliveryContext,
  scratchDir: string,
): Promise<TokenTestReport> {
  const lines: string[] = [];
  const step: Step = async (title, action) => {
    const refusal = await action(AbortSignal.timeout(STEP_MS)).then(() => undefined, reasonOf);
    lines.push(`${title}: ${refusal ? `refused. ${refusal.sentence}` : 'accepted.'}`);
    return refusal?.code ?? 'accepted';
  };
  const config = context.config();
  const remote = await admitRemote(deliveryRemote(config, context.signer.pubkey), config);
  if (!remote.signed) lines.push("The remote is not a relay's git host, and takes no token.");
  const scope = remote.signed ? await testScope(context, remote, scratchDir, step) : 'inconclusive';
  const expiration = remote.signed ? await testExpiration(context, remote, step) : 'inconclusive';
  return { scope, expiration, lines: [...lines, `CANARY VERDICT A=${scope} B=${expiration}`] };
}
