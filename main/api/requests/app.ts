import * as z from 'zod/mini';
import { id, nothing, sats, takes, text } from '../request.ts';
import type { Overview, Status } from '../views/overview.ts';

const practiceTask = z.strictObject({
  task: z.optional(text(100_000)),
  sats: z.optional(sats),
  lane: z.enum(['v1', 'v2-public', 'v2-private-targeted', 'v2-private-open']),
  contribution: z.boolean(),
});
const practiceReply = z.strictObject({ offerId: id, text: z.optional(text(100_000)) });
const hold = z.strictObject({ code: z.enum(['draining', 'low_battery']), held: z.boolean() });

export const appRequests = {
  overview: takes(nothing).gives<Overview>(),
  status: takes(nothing).gives<Status>(),
  /** Opens the seat without starting it, unless it is open. Rejects with `locked` or the failure. */
  openSeat: takes(nothing).gives<{ warnings: string[] }>(),
  /** Answers at once. The connection closes when the seat has stopped. */
  stop: takes(z.strictObject({ now: z.boolean() })).gives(),
  /** The latest line from each slow task that is running, by name. */
  progress: takes(nothing).gives<Record<string, string>>(),
  restart: takes(nothing).gives(),
  switchMarket: takes(z.enum(['practice', 'live'])).gives(),
  goLive: takes(nothing).gives(),
  setPaused: takes(z.boolean()).gives(),
  /** Takes no new work for a reason of the seat's computer, until the process ends. */
  setHold: takes(hold).gives(),
  reconnect: takes(nothing).gives(),
  /** Gives the offer's id. */
  postPracticeTask: takes(practiceTask).gives<string>(),
  /** As the practice buyer: asks for a session's next turn or, with no text, closes it. */
  replyAsPracticeBuyer: takes(practiceReply).gives(),
};
