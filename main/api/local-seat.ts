// How the window gets a client. Only the entry knows the node, so it supplies the function.
import type { Keychain } from '../platform/keychain.ts';
import type { Client } from './client.ts';
import type { Market } from './views/overview.ts';

/** Which market the node opens. Whoever starts the node keeps it between runs. */
export interface MarketChoice {
  /** Until `joined`, the live seat opens but never starts. */
  readonly values: { market: Market; joined: boolean };
  update(changes: { market?: Market; joined?: boolean; setupStep?: string }): void;
}

export interface LocalSeatOptions {
  homeDir: string;
  marketChoice: MarketChoice;
  /** Asking whether it is present never makes the system ask the operator anything. */
  keychain?: Keychain & { isPresent(): boolean };
  /** A start launches the sandbox and each agent, which would hold up the first window. */
  windowShown?: Promise<unknown>;
}

/** Connects to the seat that runs on the home, or else opens the home in this process. */
export type OpenLocalSeat = (options: LocalSeatOptions) => Promise<Client>;
