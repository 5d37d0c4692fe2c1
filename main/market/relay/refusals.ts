import { explainRelayRefusal } from '../account/relay-refusals.ts';
import { Problem, problemFrom } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';

export class RateLimited extends Problem<'rate_limited'> {
  readonly waitMs: number;

  constructor(text: string) {
    super('rate_limited', `The relay asks us to slow down: "${oneLine(text)}".`);
    const seconds = Number(/retry in (\d+)s/.exec(text)?.[1] ?? 1);
    this.waitMs = Math.min(Math.max(seconds, 1), 120) * 1000;
  }
}

/** Sorts the text of an `OK false` or a `CLOSED` by what the sender must do next. */
export function refusalFrom(text: string): Problem {
  const quoted = `The relay refused it: "${oneLine(text)}".`;
  if (text.startsWith('rate-limited:')) return new RateLimited(text);
  if (/^invalid:.*(timestamp|created_at|creation date)/.test(text)) {
    return new Problem('stale_event', quoted);
  }
  if (/^(invalid:|restricted: unknown event kind)/.test(text)) {
    return new Problem('event_refused', quoted);
  }
  return problemFrom(explainRelayRefusal(text));
}

export function asksForSignIn(text: string): boolean {
  return /^(auth-required:|restricted: p-gated)/.test(text);
}
