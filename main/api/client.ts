import type { Cancel } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import type { ApiEvent } from './events.ts';
import type { InputOf, OutputOf, RequestName } from './requests.ts';

/** What holds the home. A `command` holds it only until it has finished. */
export type Holder = 'window' | 'seller' | 'command';

/** What a node says of itself to a client that connects. */
export interface NodeInfo {
  version: string;
  holder: Holder;
  /** On the node's computer. */
  homeDir: string;
}

export type InputArguments<Input> = undefined extends Input ? [input?: Input] : [input: Input];

/** A connection to a node: in this process, on its socket, or over any pair of streams. */
export interface Client {
  readonly node: NodeInfo;
  /** The node runs in this process, so closing this client closes the seat. */
  readonly inProcess: boolean;
  /** Rejects with a Problem: the node's own, or `disconnected`. */
  request<Name extends RequestName>(
    name: Name,
    ...input: InputArguments<InputOf<Name>>
  ): Promise<OutputOf<Name>>;
  onEvent(listener: (event: ApiEvent) => void): Cancel;
  /** Resolves, with the reason, once the connection has ended on either side. */
  readonly closed: Promise<Reason>;
  close(): Promise<void>;
}
