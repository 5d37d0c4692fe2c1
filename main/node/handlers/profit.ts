import type { profitRequests } from '../../api/requests/profit.ts';
import type { Handlers } from './types.ts';

export const profitHandlers: Handlers<typeof profitRequests> = {
  profitBooks: ({ node }, { days }) => node.profit.books(days),
  profitCsv: ({ node }, { days }) => node.profit.csv(days),

  profitReport: ({ node }, { days }) => node.profit.report(days),
  profitGlance: ({ node }) => node.profit.glance(),
  funnel: ({ node }) => node.profit.funnel(),
  whatIf: ({ node }, scenario) => node.profit.whatIf(scenario),
  usualJobs: ({ node }) => node.profit.usualJobs(),
  missionCost: ({ node }, missionId) => node.profit.missionCost(missionId),
};
