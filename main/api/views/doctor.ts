import type { Reason } from '../../platform/problem.ts';
import type { DeliveryPath } from './git.ts';

/** A fix that the window can offer as a button. */
export type Remedy =
  | 'restrict_permissions'
  | 'reconnect'
  | 'link_account'
  | 'edit_agents'
  | 'edit_admission'
  | 'edit_sandbox'
  | 'edit_toolchains'
  | 'edit_mints'
  | 'back_up';

export interface CheckResult {
  id: string;
  status: 'pass' | 'warn' | 'fail';
  detail: string;
  /** Empty when there is nothing to do. */
  fix: string;
  remedy?: Remedy;
}

/** As `boxseat doctor --json` prints it. */
export interface DoctorReport {
  delivery_path: { path: DeliveryPath['path']; reason: string };
  checks: CheckResult[];
}

export interface DoctorView {
  running: boolean;
  /** The ids of all checks, in their order. */
  planned: string[];
  results: CheckResult[];
  finishedAt?: number;
  /** The settings or the key have changed since. */
  outdated?: boolean;
  failure?: Reason;
}
