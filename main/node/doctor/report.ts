import type { DeliveryPath } from '../../git/workspace.ts';

/** A fix that the window can offer as a button. */
export type Remedy =
  | 'restrict_permissions'
  | 'reconnect'
  | 'link_account'
  | 'edit_agents'
  | 'edit_admission'
  | 'edit_sandbox'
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

export interface DoctorOptions {
  /** Also push test refs to see whether the git host enforces token scope and expiry. */
  canary?: boolean;
  /** Called first, with the ids of the checks that will run. */
  onPlan?: (ids: string[]) => void;
  onResult?: (result: CheckResult) => void;
}
