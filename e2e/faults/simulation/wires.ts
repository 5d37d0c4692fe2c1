// The network between one run of the seat and the relay, the mint and the git host.
import { EventEmitter } from 'node:events';
import { sleep } from '../../../main/platform/clock.ts';
import { Problem } from '../../../main/platform/problem.ts';

const TIMEOUT_MS = 20_000;

function socketEnd(send, terminate) {
  return Object.assign(new EventEmitter(), {
    OPEN: 1,
    readyState: 1,
    send,
    terminate,
    close: terminate,
    // The relay pings on real time, which must not reach a seed on a slow computer.
    ping() {
      this.emit('pong');
    },
  });
}

function callRoutes(routes, url, body) {
  const request = {
    url: url.pathname,
    method: body ? 'POST' : 'GET',
    headers: { 'content-length': body?.length },
    async *[Symbol.asyncIterator]() {
      yield body;
    },
  };
  return new Promise((resolve) => {
    const writeHead = (status) => ({ end: (text) => resolve({ status, json: JSON.parse(text) }) });
    routes(request, { writeHead });
  });
}

export function createWires({ world, rates, relay, mints, answerAsFeeAddress, refs }, clock) {
  const cuts = new Set<(options) => void>();

  function carry(text, heading, { orderly, deliver }) {
    world.note(`${heading} ${text.replace(/"(sig|pubkey|content)":"[^"]*",?/g, '')}`);
    if (orderly) return void world.after(20, deliver);
    if (world.strikes('relay message dropped', rates.drop)) return;
    const late = world.strikes('relay message reordered', rates.reorder);
    world.after(late ? world.between(21, 15_000) : 20, deliver);
    if (world.strikes('relay message repeated', rates.repeat)) {
      world.after(world.between(20, 60_000), deliver);
    }
  }

  function openSocket() {
    // A relay that denies holding an event that it holds cannot be told from one that never got it.
    const lookUps = new Set();
    const sendTo = (heading, end) => (text) => {
      const [, type, id] = /^\["(\w+)","?(\w*)/.exec(text);
      if (type === 'REQ' && text.includes('"ids"')) lookUps.add(id);
      carry(text, heading, {
        orderly: type !== 'REQ' && lookUps.has(id),
        deliver: () => far.readyState === 1 && end().emit('message', Buffer.from(text)),
      });
    };
    const cut = ({ silently = false } = {}) => {
      if (!cuts.delete(cut)) return;
      far.readyState = 3;
      far.emit('close');
      if (!silently) clock.after(0, () => near.emit('close'));
    };
    const near = socketEnd(
      sendTo('->', () => far),
      () => cut({ silently: true }),
    );
    const far = socketEnd(
      sendTo('<-', () => near),
      cut,
    );
    cuts.add(cut);
    if (clock.alive) relay.accept(far);
    return near;
  }

  /** The server acts in its own time, whatever has become of the seat. */
  async function call(server, signal, act) {
    if (!clock.alive) return new Promise(() => {});
    const strikes = (fault) => world.strikes(`${server} ${fault}`, rates[server] / 5);
    let answer;
    const lost = strikes('request lost');
    const refused = !lost && strikes('busy');
    const late = strikes('request late');
    if (!lost && !refused) {
      const serve = async () => (answer = await act());
      world.after(late ? world.between(1000, 60_000) : 20, () => void serve());
    }
    await sleep(clock, late || strikes('slow') ? TIMEOUT_MS : 40, signal);
    if (refused) return { status: world.pick([429, 500, 503]) };
    return strikes('reply lost') ? undefined : answer;
  }

  async function askGit(signal, act) {
    const answer = await call('git', signal, () => ({ value: act() }));
    if (!answer || answer.status) throw new Problem('remote_busy', 'The git host failed.');
    return answer.value;
  }

  return {
    openSocket,
    cutSockets: (options?) => cuts.forEach((cut) => cut(options)),
    listRefs: (signal) => askGit(signal, () => new Map(refs)),
    push: ({ signal }, { ref, commit }) =>
      askGit(signal, () => refs.has(ref) || refs.set(ref, commit)),
    async askServer(url, { body, signal }) {
      const { routes } = mints.find((mint) => mint.url === url.origin) ?? {};
      const answer = await call('mint', signal, () =>
        routes ? callRoutes(routes, url, body) : { status: 200, json: answerAsFeeAddress(url) },
      );
      world.note(`mint ${url.pathname} ${answer?.status}`);
      if (!answer) throw new Error('socket hang up');
      return answer;
    },
  };
}
