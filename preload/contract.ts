// All that the window knows of the rest of the app. Types only: no code crosses the bridge.
import type { InputIn, OutputIn, Requests as SeatRequests } from '../main/api/requests.ts';
import type { ChangeTopic, Reason } from '../main/api/types.ts';
import type { DESKTOP_REQUESTS } from '../main/desktop/requests.ts';
import type { Route } from '../main/desktop/route.ts';

type Requests = SeatRequests & typeof DESKTOP_REQUESTS;

export type RequestName = keyof Requests;
export type InputOf<Name extends RequestName> = InputIn<Requests[Name]>;
export type OutputOf<Name extends RequestName> = OutputIn<Requests[Name]>;

/** An error would lose its code and its fix on the way to the window, so it travels as a value. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; reason: Reason };

/** What the app tells the window unasked. */
export type Signal = { type: 'changed'; topics: ChangeTopic[] } | { type: 'go'; route: Route };

/** `window.boxseat`. */
export interface Bridge {
  request(name: RequestName, input: unknown): Promise<Reply<unknown>>;
  onSignal(listener: (signal: Signal) => void): void;
}

export type * from '../main/api/types.ts';
export type * from '../main/desktop/route.ts';
