import type { CheckResult } from '../../api/views/doctor.ts';

export type { CheckResult, DoctorReport, Remedy } from '../../api/views/doctor.ts';

export interface DoctorOptions {
  /** Also push test refs to see whether the git host enforces token scope and expiry. */
  canary?: boolean;
  /** The seat has not joined its market, so nothing is published or pushed. */
  readOnly?: boolean;
  /** Called first, with the ids of the checks that will run. */
  onPlan?: (ids: string[]) => void;
  onResult?: (result: CheckResult) => void;
}
