import type { Reason } from '../../platform/problem.ts';
import type { CheckResult, Remedy } from './report.ts';

export type Finding = Omit<CheckResult, 'id'>;

export interface Check {
  id: string;
  /** If it throws, the error is this row's failure. */
  run(): Finding | Promise<Finding>;
  /** Offered when the row does not pass. */
  remedy?: Remedy;
  /** The node proves this itself before it starts. */
  provenAtStart?: boolean;
}

type Words = Pick<Reason, 'sentence' | 'fix'>;

export const pass = (detail: string): Finding => ({ status: 'pass', detail, fix: '' });

export function warn({ sentence, fix = '' }: Words): Finding {
  return { status: 'warn', detail: sentence, fix };
}

export function fail({
  sentence,
  fix = 'Mend the cause above and run the doctor again.',
}: Words): Finding {
  return { status: 'fail', detail: sentence, fix };
}
