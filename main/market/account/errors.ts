import * as z from 'zod/mini';
import { Problem } from '../../platform/problem.ts';
import { count, oneLine } from '../../platform/text.ts';

const UPDATE = 'Update Boxseat, and report this if it goes on.';
const NO_PROXY = 'Check that no proxy alters requests to the market.';
const START_AGAIN = 'Start the link again, to see the current text.';
const NEW_CODE = 'Ask for a new code.';
const LATER = 'Try again in a few minutes.';

const MESSAGES = new Map<string, [sentence: string, fix: string]>(
  Object.entries({
    invalid_body: ['The account service could not read the request.', UPDATE],
    invalid_email: ['That is not an email address that the market accepts.', 'Check its spelling.'],
    invalid_label: [
      'That label cannot be used.',
      'Use 1 to 64 characters from A-Z, a-z, 0-9, space, dot, underscore and hyphen.',
    ],
    unknown_terms_version: ['The market does not know that version of its Terms.', START_AGAIN],
    unknown_privacy_version: [
      'The market does not know that version of its privacy notice.',
      START_AGAIN,
    ],
    unknown_notice_version: ['The market has changed its notice about product news.', UPDATE],
    invalid_entered_by: ['The market did not understand who entered the code.', UPDATE],
    wrong_code: ['That is not the code that was sent.', 'Use the code in the newest email.'],
    missing_auth: ["The request arrived without the seat's signature.", NO_PROXY],
    malformed_auth: ["The market could not read the seat's signature.", NO_PROXY],
    wrong_kind: ['The market expects another kind of signature.', UPDATE],
    bad_signature: ["The seat's signature did not verify.", NO_PROXY],
    stale_auth: [
      "This computer's clock is more than a minute from the market's.",
      'Set the clock automatically, then try again.',
    ],
    url_mismatch: ['The request arrived at another address than it was signed for.', NO_PROXY],
    method_mismatch: ['The request arrived with another method than it was signed for.', NO_PROXY],
    payload_missing: ["The signature did not cover the request's body.", UPDATE],
    payload_mismatch: ["The request's body changed on the way.", NO_PROXY],
    replayed_auth: ['The same request reached the market twice.', 'Try again.'],
    no_pending_code: ['No code is waiting for this key.', NEW_CODE],
    not_registered: ['This key is not linked to an email.', 'Link it first.'],
    key_linked_to_other_email: [
      'This key is already linked to another email, and that cannot be changed.',
      'Keep that link, or make a new seat for this email.',
    ],
    code_expired: ['The code has expired. It lasts 10 minutes.', NEW_CODE],
    resend_cooldown: [
      'A code was sent less than a minute ago.',
      'Look for it in your spam folder.',
    ],
    rate_limited: ['Too many codes were asked for within an hour.', 'Wait before asking again.'],
    too_many_attempts: ['Too many wrong codes were entered.', NEW_CODE],
    internal: ['The account service has trouble of its own.', LATER],
    email_send_failed: ['The market could not send the email.', `Check the address. ${LATER}`],
    legal_versions_unavailable: ['The market cannot look up its current Terms.', LATER],
  }),
);

const errorSchema = z.object({
  error: z.string(),
  message: z.nullish(z.string()),
  attempts_left: z.nullish(z.int()),
  retry_after_secs: z.nullish(z.int()),
});

/** A plain message for an error that the account service answered, or that it would. */
export function accountProblem(body: unknown, httpStatus?: number): Problem {
  const reply = errorSchema.safeParse(body).data;
  const known = MESSAGES.get(reply?.error ?? '');
  if (!reply || !known) {
    const said = reply ? `: "${oneLine(reply.message ?? reply.error, 200)}"` : '';
    const sentence = `The account service gave an unexpected answer (HTTP ${httpStatus})${said}.`;
    return new Problem('account_unexpected', sentence, { fix: LATER });
  }
  const { attempts_left: left, retry_after_secs: wait } = reply;
  const fix = [
    known[1],
    typeof left === 'number' && `You have ${count(left, 'attempt')} left.`,
    typeof wait === 'number' && `You can ask again in ${count(wait, 'second')}.`,
  ];
  return new Problem(reply.error, known[0], { fix: fix.filter(Boolean).join(' ') });
}
