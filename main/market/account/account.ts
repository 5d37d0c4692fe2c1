import * as z from 'zod/mini';
import { type Clock, sleep, unixNow } from '../../platform/clock.ts';
import { Problem, reasonOf } from '../../platform/problem.ts';
import { backoffMs } from '../../platform/retry.ts';
import { oneLine } from '../../platform/text.ts';
import type { HostedMarket } from '../../home/config/hosted-market.ts';
import type { Signer } from '../../protocol/events.ts';
import { signHttpAuth } from '../../protocol/nip98.ts';
import type { Store } from '../../home/store/store.ts';
import { accountProblem } from './errors.ts';
import { fetchJson } from './http.ts';
import { currentTerms } from './terms.ts';
import type { AccountStatus, CodeSent, LinkRequest, Terms } from '../../api/views/account.ts';

const NOTICE_VERSION = 'v1';
const MEMBERSHIP_WAIT_MS = 120_000;
const LONGEST_POLL_GAP_MS = 5000;
const PASSING_TROUBLE = ['account_unreachable', 'account_unexpected', 'internal', 'rate_limited'];

const marketing = z.enum(['subscribed', 'unsubscribed', 'none']);
const linkSchema = z.object({
  email: z.string(),
  label: z.string(),
  terms_version: z.string(),
  relay_member: z.string(),
  marketing,
});
const statusSchema = z.union([z.object({ registered: z.literal(false) }), linkSchema]);
const codeSentSchema = z.object({ expires_in_secs: z.int(), max_attempts: z.int() });

interface AccountRecord {
  status: AccountStatus;
  /** Stays true: the fee is owed on work that was taken under the Terms. */
  termsAccepted: boolean;
}

function statusOf(reply: z.infer<typeof statusSchema>): AccountStatus {
  if ('registered' in reply) return { linked: false };
  const member = reply.relay_member;
  return {
    linked: true,
    email: oneLine(reply.email),
    label: oneLine(reply.label),
    termsVersion: oneLine(reply.terms_version),
    member: member === 'added' || member === 'pending' ? member : 'unknown',
    marketing: reply.marketing,
  };
}

/** The link between the seat's key and an email on the hosted market (V2.20). */
export interface Account {
  terms(): Promise<Terms>;
  request(link: LinkRequest): Promise<CodeSent>;
  /** Accepts the Terms. */
  confirm(code: string, enteredBy?: 'human' | 'agent'): Promise<AccountStatus>;
  status(): Promise<AccountStatus>;
  /** From the store, without a call. */
  lastKnown(): AccountStatus | undefined;
  /** Resolves once the relay admits the key. Reconnect then. */
  awaitMembership(signal?: AbortSignal): Promise<AccountStatus>;
  setMarketing(enabled: boolean): Promise<AccountStatus>;
  termsAccepted(): boolean;
}

export function createAccount(parts: {
  store: Store;
  signer: Signer;
  clock: Clock;
  hosted: HostedMarket;
}): Account {
  const { store, signer, clock, hosted } = parts;
  const factName = `account:${signer.pubkey}`;
  const recorded = () => store.fact<AccountRecord>(factName);

  async function call<Reply>(
    path: string,
    schema: z.ZodMiniType<Reply>,
    { json, signal }: { json?: object; signal?: AbortSignal },
  ): Promise<Reply> {
    const url = hosted.accountApi + path;
    const [method, body] = json ? ['POST', JSON.stringify(json)] : ['GET'];
    const headers = {
      authorization: signHttpAuth(signer, {
        url,
        method,
        body,
        now: unixNow(clock),
        singleUse: true,
      }),
      ...(body && { 'content-type': 'application/json' }),
    };
    const reply = await fetchJson(url, { method, headers, body, signal });
    const parsed = reply.status < 300 ? schema.safeParse(reply.body).data : undefined;
    if (!parsed) throw accountProblem(reply.body, reply.status);
    return parsed;
  }

  function remember(status: AccountStatus): AccountStatus {
    const before = recorded();
    const record = { status, termsAccepted: status.linked || (before?.termsAccepted ?? false) };
    if (JSON.stringify(record) !== JSON.stringify(before)) {
      store.setFact(factName, record);
      store.changed('account');
    }
    return status;
  }

  async function status(signal?: AbortSignal): Promise<AccountStatus> {
    return remember(statusOf(await call('/status', statusSchema, { signal })));
  }

  return {
    terms: () => currentTerms(hosted.site),
    status: () => status(),
    lastKnown: () => recorded()?.status,
    termsAccepted: () => recorded()?.termsAccepted ?? false,

    async request({ email, label, terms }) {
      const json = {
        email: email.trim(),
        label: label.trim(),
        terms_version: terms.termsVersion,
        privacy_version: terms.privacyVersion,
        notice_version: NOTICE_VERSION,
      };
      if (!/^[^\s@]+@[^\s@]+$/.test(json.email)) throw accountProblem({ error: 'invalid_email' });
      if (!/^[\w .-]{1,64}$/.test(json.label)) throw accountProblem({ error: 'invalid_label' });
      const sent = await call('/link/request', codeSentSchema, { json });
      return { expiresInSecs: sent.expires_in_secs, maxAttempts: sent.max_attempts };
    },

    async confirm(typed, enteredBy = 'human') {
      const code = typed.normalize('NFKC').replace(/[\s\p{Cf}-]/gu, '');
      // Checked here, so that a slip does not use up one of the five tries.
      if (!/^\d{6}$/.test(code)) {
        const fix = 'Copy it from the email.';
        throw new Problem('malformed_code', 'The code is six digits.', { fix });
      }
      try {
        const json = { code, entered_by: enteredBy };
        return remember(statusOf(await call('/link/confirm', linkSchema, { json })));
      } catch (error) {
        // The link may have been made by a call whose reply was lost.
        if (![...PASSING_TROUBLE, 'no_pending_code'].includes(reasonOf(error).code)) throw error;
        const current = await status().catch(() => undefined);
        if (current?.linked) return current;
        throw error;
      }
    },

    async awaitMembership(signal) {
      const giveUpAt = clock.now() + MEMBERSHIP_WAIT_MS;
      for (let polls = 1; clock.now() < giveUpAt; polls++) {
        const current = await status(signal).catch((error: unknown) => {
          if (!PASSING_TROUBLE.includes(reasonOf(error).code)) throw error;
        });
        if (current?.linked === false) throw accountProblem({ error: 'not_registered' });
        if (current?.linked && current.member === 'added') return current;
        await sleep(clock, backoffMs(polls, LONGEST_POLL_GAP_MS), signal);
      }
      throw new Problem('membership_pending', 'The relay has not yet admitted the linked key.', {
        fix: 'No new code is needed. Check again in a few minutes.',
      });
    },

    async setMarketing(enabled) {
      const json = { enabled, notice_version: NOTICE_VERSION };
      const reply = await call('/marketing', z.object({ marketing }), { json });
      const known = recorded()?.status;
      return known?.linked ? remember({ ...known, ...reply }) : status();
    },
  };
}
