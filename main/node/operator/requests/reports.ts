import * as z from 'zod/mini';
import { Problem } from '../../../platform/problem.ts';
import { reportAsMarkdown } from '../../doctor/markdown.ts';
import { driftAsMarkdown } from '../../drift/markdown.ts';
import type { Operator } from '../operator.ts';
import { id, nothing, request } from '../request.ts';
import { saveAs } from '../save-as.ts';

const format = z.enum(['md', 'json']);

function doctorText({ doctor: { report } }: Operator, wanted: 'md' | 'json'): string {
  if (!report) throw new Problem('no_report', 'The checks have not finished yet.');
  return wanted === 'md' ? reportAsMarkdown(report) : `${JSON.stringify(report, null, 2)}\n`;
}

const driftRows = async () => (await import('../../drift/table.ts')).driftRows;
const violationCounts = ({ openNode }: Operator) => openNode?.seat.violationCounts() ?? {};

export const reportRequests = {
  doctor: request(nothing, ({ doctor }) => doctor.view),
  runDoctor: request(z.strictObject({ canary: z.boolean() }), (operator, { canary }) =>
    operator.examine(canary),
  ),
  copyDoctorReport: request(format, (operator, wanted) =>
    operator.host.copyText(doctorText(operator, wanted)),
  ),
  saveDoctorReport: request(format, (operator, wanted) => {
    const report = doctorText(operator, wanted);
    return saveAs(operator.host, `boxseat-doctor.${wanted}`, () => report);
  }),
  restrictPermissions: request(nothing, async ({ home }) => {
    const { restrictPermissions } = await import('../../doctor/remedies.ts');
    restrictPermissions(home);
  }),

  drift: request(nothing, driftRows),
  violationCounts: request(nothing, violationCounts),
  violations: request(id, ({ node }, clause) => node.seat.violations(clause)),
  saveDrift: request(nothing, async (operator) => {
    const table = driftAsMarkdown(await driftRows(), violationCounts(operator));
    return saveAs(operator.host, 'boxseat-drift.md', () => table);
  }),
};
