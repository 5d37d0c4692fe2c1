import { type Clock, unixNow } from '../../platform/clock.ts';
import type { NostrEvent, Signer } from '../../protocol/events.ts';
import type { Outgoing, Party } from '../../protocol/job.ts';
import { makeWrap } from '../../protocol/wrap.ts';
import type { Mint } from '../mint/mint.ts';
import type { Reviewer } from '../reviewer.ts';
import type { PracticeServer } from '../server.ts';
import type { RerunChecks } from './verification.ts';

export interface BuyerContext {
  /** Holds the purchases that are still open. */
  dir: string;
  signer: Signer;
  clock: Clock;
  server: PracticeServer;
  mint: { url: string; mint: Mint };
  reviewer: Reviewer;
  /** Without it, the buyer goes by the attestation alone. */
  rerunChecks?: RerunChecks;
}

export function partyOf({ signer, reviewer, server }: BuyerContext): Party {
  return { signer, servicePubkey: reviewer.pubkey, gitBase: server.gitBase };
}

/** The event, and everything to publish for it: its wraps, then itself. */
export function signOutgoing(
  { signer, clock }: BuyerContext,
  { draft, envelope }: Outgoing,
): { event: NostrEvent; all: NostrEvent[] } {
  const now = unixNow(clock);
  const event = signer.sign({ ...draft, created_at: now });
  const wraps = envelope?.recipients.map((key) => makeWrap(signer, key, envelope.text, now)) ?? [];
  return { event, all: [...wraps, event] };
}
