// Faults for the practice server. Each returns a function that ends it.
import type { IncomingMessage } from 'node:http';
import type { Frame } from '../../main/practice/relay/client.ts';
import type { Relay } from '../../main/practice/relay/relay.ts';
import type { PracticeServer } from '../../main/practice/server.ts';

type Match<Value> = (value: Value) => boolean;

function atMost<Value>(times: number, match: Match<Value>): Match<Value> {
  return (value) => match(value) && times-- > 0;
}

/** `in` is an event on its way to the relay, `out` one on its way to a subscriber. */
export function eventOfKind(kind: number, direction: Frame['direction'] = 'out'): Match<Frame> {
  return ({ direction: heading, message }) =>
    heading === direction && message[0] === 'EVENT' && message.at(-1).kind === kind;
}

export function dropFrames(relay: Relay, match: Match<Frame>, times = Infinity) {
  const drops = atMost(times, match);
  return relay.intercept((frame, pass) => drops(frame) || pass());
}

/** Sockets stay open and carry nothing. */
export function silence(relay: Relay, pubkey?: string) {
  return dropFrames(relay, (frame) => !pubkey || frame.pubkey === pubkey);
}

export function repeatFrames(relay: Relay, match: Match<Frame>) {
  return relay.intercept((frame, pass) => {
    pass();
    if (match(frame)) pass();
  });
}

/** Ending it releases what it held. Its `held` is the list of those frames so far. */
export function holdFrames(relay: Relay, match: Match<Frame>) {
  const held: Frame[] = [];
  const releases: (() => void)[] = [];
  const stop = relay.intercept((frame, pass) => {
    if (!match(frame)) return pass();
    held.push(frame);
    releases.push(pass);
  });
  const end = ({ reversed = false } = {}) => {
    stop();
    if (reversed) releases.reverse();
    for (const release of releases.splice(0)) release();
  };
  return Object.assign(end, { held });
}

export const isPush: Match<IncomingMessage> = ({ method, url }) =>
  method === 'POST' && url.endsWith('/git-receive-pack');

export function failRequests(
  server: PracticeServer,
  match: Match<IncomingMessage>,
  { status = 503, times = Infinity } = {},
) {
  const fails = atMost(times, match);
  return server.intercept(({ request, response }, pass) => {
    if (!fails(request)) return pass();
    request.resume();
    response.writeHead(status, status === 503 ? { 'retry-after': '5' } : {}).end();
  });
}

/** The server does the work, and the connection breaks before any of its answer. */
export function loseReplies(
  server: PracticeServer,
  match: Match<IncomingMessage>,
  times = Infinity,
) {
  const loses = atMost(times, match);
  return server.intercept(({ request, response }, pass) => {
    if (loses(request))
      Object.assign(response, { write: () => true, end: () => response.destroy() });
    pass();
  });
}

/** A list that grows with each HTTP request. */
export function recordRequests(server: PracticeServer) {
  const requests: Pick<IncomingMessage, 'method' | 'url' | 'headers'>[] = [];
  server.intercept(({ request: { method, url, headers } }, pass) => {
    requests.push({ method, url, headers });
    pass();
  });
  return requests;
}
