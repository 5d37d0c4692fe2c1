import * as z from 'zod/mini';
import { nothing, takes } from '../request.ts';
import type { CacheUsage } from '../views/sandbox.ts';

export const sandboxRequests = {
  /** Lifts one refusal, for running jobs too. Only `private` opens an address on the LAN. */
  allowHost: takes(
    z.object({ host: z.string(), port: z.int(), why: z.enum(['not_listed', 'private']) }),
  ).gives(),
  cacheUsage: takes(nothing).gives<CacheUsage>(),
  /** As YAML, for the saved settings. */
  clusterManifests: takes(nothing).gives<string>(),
  clearCaches: takes(nothing).gives(),
};
