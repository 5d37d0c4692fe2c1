import * as z from 'zod/mini';
import { id, nothing, takes, whole } from '../request.ts';
import type {
  Funnel,
  MissionCost,
  ProfitBooks,
  ProfitGlance,
  ProfitReport,
  UsualJob,
  WhatIf,
} from '../views/profit.ts';

/** Ending today. With no `days` it is all time. */
const period = z.strictObject({
  days: z.optional(
    z.int().check(z.gte(1, 'must be at least 1'), z.lte(3650, 'must be at most 3650')),
  ),
});
const scenario = z.strictObject({
  rateSats: whole,
  marginPercent: z.optional(z.number().check(z.gte(-1000), z.lte(100, 'must be at most 100'))),
  agentId: z.optional(id),
});

export const profitRequests = {
  /** These two need no key. */
  profitBooks: takes(period).gives<ProfitBooks>(),
  profitCsv: takes(period).gives<string>(),

  profitReport: takes(period).gives<ProfitReport>(),
  profitGlance: takes(nothing).gives<ProfitGlance>(),
  funnel: takes(nothing).gives<Funnel>(),
  whatIf: takes(scenario).gives<WhatIf>(),
  usualJobs: takes(nothing).gives<UsualJob[]>(),
  missionCost: takes(id).gives<MissionCost>(),
};
