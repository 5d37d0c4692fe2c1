import type { KeyedQueue } from '../platform/keyed-queue.ts';
import type { Log } from '../platform/log.ts';
import type { Reason } from '../platform/problem.ts';
import type { Cipher } from '../home/store/cipher.ts';
import type { BooksOptions } from './books.ts';
import type { Credits } from './credits.ts';
import type { Inbox } from './inbox.ts';
import type { JobTerms } from './payment-inbox.ts';
import type { ProofStore } from './proof-store.ts';
import type { Transfers } from './transfers.ts';

export interface WalletOptions extends BooksOptions {
  secretKey: Uint8Array;
  cipher: Cipher;
  log: Log;
  /** Where the platform fee goes (V2.21). It is contacted only when a fee is owed. */
  feeEndpoint?: string;
  jobTerms?: (offerId: string) => JobTerms | undefined;
  /** While it gives a reason, nothing is swapped or spent. */
  maySpend?: () => Reason | undefined;
}

export interface Context extends WalletOptions {
  transfers: Transfers;
  proofStore: ProofStore;
  inbox: Inbox;
  credits: Credits;
  /** Whatever touches a mint's proofs or counters takes its turn here, by the mint's URL. */
  turns: KeyedQueue;
  /** Aborted by `stop`. */
  signal: AbortSignal;
  /** Has a transfer whose outcome is still open asked about again. */
  follow(transferId: number): void;
}
