import type { Reason } from '../../platform/problem.ts';

export interface DeliveryPath {
  path: 'host' | 'container';
  reason: Reason;
}

export interface FileChange {
  path: string;
  status: 'added' | 'modified' | 'deleted';
  /** Both absent for a binary file. */
  linesAdded?: number;
  linesRemoved?: number;
}
