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
  /** Rejects with `no_seat` instead of opening the home in this process. */
  attachOnly?: boolean;
}

/** Connects to the seat that runs on the home, or else opens the home in this process. */
export type OpenLocalSeat = (options: LocalSeatOptions) => Promise<Client>;

export interface SellerOptions {
  homeDir: string;
  /** Settings for this run, in the shape of config.toml. */
  overrides: object;
  unsafeNoSandbox?: boolean;
  skipDoctor?: boolean;
  /** Gets each line of the log. */
  logTo: (line: string) => void;
  /** Called when the seat needs its passphrase. If it rejects, the seller ends. */
  onLocked: (client: Client) => Promise<void>;
  /** Stops the seat at once. */
  interrupted: Promise<void>;
}

/** How the command line gets a node when none is running. */
export interface LocalNode {
  /** Takes nothing, and can only read. */
  openForReading(homeDir: string): Client;
  /** Holds and serves the home until closed. Rejects with `home_in_use` if another was first. */
  openForCommand(homeDir: string): Promise<Client>;
  /** Resolves with the seat's key when it has stopped. Rejects if it cannot start. */
  runSeller(options: SellerOptions): Promise<{ pubkey: string }>;
}
