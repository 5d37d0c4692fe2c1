import * as z from 'zod/mini';
import { id, nothing, takes } from '../request.ts';
import type { DoctorReport, DoctorView } from '../views/doctor.ts';
import type { DriftRow } from '../views/drift.ts';
import type { PeerViolation } from '../views/market.ts';

export const reportRequests = {
  doctor: takes(nothing).gives<DoctorView>(),
  /** Gives nothing when the checks could not run; `doctor` then says why. */
  runDoctor: takes(z.strictObject({ canary: z.boolean() })).gives<DoctorReport | undefined>(),
  /** The latest run's report, as the text of a file. */
  doctorReport: takes(z.enum(['md', 'json'])).gives<string>(),
  restrictPermissions: takes(nothing).gives(),

  drift: takes(nothing).gives<DriftRow[]>(),
  driftMarkdown: takes(nothing).gives<string>(),
  violationCounts: takes(nothing).gives<Record<string, number>>(),
  violations: takes(id).gives<PeerViolation[]>(),
};
