import type { Reason } from '../../platform/problem.ts';
import type { RestoreResult } from './wallet.ts';

export interface Protection {
  passphrase: boolean;
  keychain: boolean;
  /** While it is there, it opens the home with no passphrase. */
  plainKeyFile: boolean;
}

export interface KeyStatus extends Protection {
  hasSeat: boolean;
  /** Absent when there is no key, or it cannot be read. */
  npub?: string;
  hasKeychain: boolean;
}

export interface EarlierSeat {
  /** Its folder's name, which is the time at which it was set aside. */
  name: string;
  /** Absent when its key cannot be read. */
  npub?: string;
}

export type MovePhase = 'draining' | 'sealed' | 'exported' | 'retired';

export interface MoveView {
  /** These two are absent when the move was refused before its first step. */
  phase?: MovePhase;
  file?: string;
  /** What it is doing. Absent when it has stopped, by a failure or a restart. */
  progress?: string;
  failure?: Reason;
}

export interface Backup {
  file: string;
  bytes: number;
  files: number;
  at: number;
}

export interface ImportedSeat {
  pubkey: string;
  npub: string;
  from: 'backup' | 'move' | 'reference';
  totalSats: number;
  /** A mint with an error is asked again at every start, until it answers. */
  mints: RestoreResult[];
  notes: string[];
}
