import type { profitRequests } from '../../api/requests/profit.ts';
import { openProfitBooks } from '../../market/pricing/books.ts';
import { systemClock } from '../../platform/clock.ts';
import type { Records } from '../operator/records.ts';
import type { Handlers } from './types.ts';

const booksOf = (records: Records) => openProfitBooks({ ...records, clock: systemClock });

export const profitHandlers: Handlers<typeof profitRequests> = {
  profitBooks: (operator, { days }) => operator.read((records) => booksOf(records).books(days)),
  profitCsv: (operator, { days }) => operator.read((records) => booksOf(records).csv(days)),

  profitReport: ({ node }, { days }) => node.profit.report(days),
  profitGlance: ({ node }) => node.profit.glance(),
  funnel: ({ node }) => node.profit.funnel(),
  whatIf: ({ node }, scenario) => node.profit.whatIf(scenario),
  usualJobs: ({ node }) => node.profit.usualJobs(),
  missionCost: ({ node }, missionId) => node.profit.missionCost(missionId),
};
