import type { Reason } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';

const REFUSALS: [RegExp, Reason][] = [
  [
    /^restricted: not a relay member|relay_membership_required/,
    {
      code: 'not_linked',
      sentence: 'The relay admits only keys that are linked to an email, and this one is not.',
      fix: 'Link it in Settings, or run `boxseat link`.',
    },
  ],
  [
    /^restricted: you were removed/,
    {
      code: 'removed',
      sentence: "The relay's operators have removed this key.",
      fix: 'Only they can let it back in.',
    },
  ],
  [
    /^blocked:/,
    {
      code: 'banned',
      sentence: "The relay's operators have banned this key.",
      fix: 'Only they can lift the ban.',
    },
  ],
  [
    /^auth-required: verification failed/,
    {
      code: 'auth_failed',
      sentence: 'The relay could not verify the sign-in. Linking an account will not help.',
      fix: "Check this computer's clock, which must be right to a minute, and relay_url.",
    },
  ],
  [
    /^auth-required:|^restricted: p-gated/,
    { code: 'auth_required', sentence: 'The relay wants the seat to sign in first.' },
  ],
  [/^rate-limited:/, { code: 'rate_limited', sentence: 'The relay asked the seat to slow down.' }],
  [
    /^invalid: event timestamp/,
    {
      code: 'clock_skew',
      sentence: "The relay found an event's time too far from its own.",
      fix: "Set this computer's clock automatically.",
    },
  ],
  [
    /^restricted: unknown event kind/,
    { code: 'unknown_kind', sentence: 'The relay does not take events of this kind.' },
  ],
];

/** For the text of an OK, CLOSED or NOTICE frame, or the body of a git host's 403 (V2.20). */
export function explainRelayRefusal(text: string): Reason {
  const said = oneLine(text, 200);
  const known = REFUSALS.find(([pattern]) => pattern.test(said));
  if (known) return known[1];
  if (said.startsWith('error:')) {
    return { code: 'relay_error', sentence: `The relay has trouble of its own: "${said}".` };
  }
  const sentence = said ? `The relay refused: "${said}".` : 'The relay refused and gave no reason.';
  return { code: 'relay_refused', sentence };
}
