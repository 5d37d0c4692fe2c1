import * as z from 'zod/mini';
import { id, nothing, takes } from '../request.ts';
import type { DoctorView } from '../views/doctor.ts';
import type { DriftRow } from '../views/drift.ts';
import type { PeerViolation } from '../views/market.ts';

export const reportRequests = {
  doctor: takes(nothing).gives<DoctorView>(),
  runDoctor: takes(z.strictObject({ canary: z.boolean() })).gives(),
  /** The latest run's report, as the text of a file. */
  doctorReport: takes(z.enum(['md', 'json'])).gives<string>(),
  restrictPermissions: takes(nothing).gives(),

  drift: takes(nothing).gives<DriftRow[]>(),
  driftMarkdown: takes(nothing).gives<string>(),
  violationCounts: takes(nothing).gives<Record<string, number>>(),
  violations: takes(id).gives<PeerViolation[]>(),
};
