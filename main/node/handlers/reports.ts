import { Problem } from '../../platform/problem.ts';
import { reportAsMarkdown } from '../doctor/markdown.ts';
import { driftAsMarkdown } from '../../api/drift-text.ts';
import type { Operator } from '../operator/operator.ts';
import type { reportRequests } from '../../api/requests/reports.ts';
import type { Handlers } from './types.ts';

const driftRows = async () => (await import('../drift/table.ts')).driftRows;
const violationCounts = ({ openNode }: Operator) => openNode?.seat.violationCounts() ?? {};

export const reportHandlers: Handlers<typeof reportRequests> = {
  doctor: ({ doctor }) => doctor.view,
  runDoctor: (operator, { canary }) => operator.examine(canary),
  doctorReport({ doctor: { report } }, format) {
    if (!report) throw new Problem('no_report', 'The checks have not finished yet.');
    return format === 'md' ? reportAsMarkdown(report) : `${JSON.stringify(report, null, 2)}\n`;
  },
  async restrictPermissions({ home }) {
    const { restrictPermissions } = await import('../doctor/remedies.ts');
    restrictPermissions(home);
  },

  drift: driftRows,
  driftMarkdown: async (operator) => driftAsMarkdown(await driftRows(), violationCounts(operator)),
  violationCounts,
  violations: ({ node }, clause) => node.seat.violations(clause),
};
