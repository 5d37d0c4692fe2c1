import * as z from 'zod/mini';
import { id, nothing, takes, text } from '../request.ts';
import type { OpenSwarm, SwarmMembership } from '../views/swarms.ts';

const MINUTES = 'must be a whole number from 1 to 480';
const joining = z.strictObject({
  swarm: id,
  minutes: z.int(MINUTES).check(z.gte(1, MINUTES), z.lte(480, MINUTES)),
  note: z.optional(text(4096)),
});

export const swarmRequests = {
  /** Asks the relay. */
  openSwarms: takes(nothing).gives<OpenSwarm[]>(),
  swarms: takes(nothing).gives<SwarmMembership[]>(),
  /** Also changes the terms of a membership. It puts the buyer on the list of allowed ones. */
  joinSwarm: takes(joining).gives(),
  /** It takes the buyer off that list again, if only joining had put them there. */
  leaveSwarm: takes(id).gives<{ buyerStillAllowed: boolean }>(),
};
