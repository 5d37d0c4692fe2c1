import { expect, onTestFinished, test } from 'vitest';
import { dropFrames, eventOfKind, holdFrames, silence } from '../../../e2e/support/faults.ts';
import { testKey, testServer } from '../../../e2e/support/practice.ts';
import { skippingClock } from '../../../e2e/support/skipping-clock.ts';
import { unixNow } from '../../platform/clock.ts';
import { silentLog } from '../../platform/log.ts';
import { Store } from '../../home/store/store.ts';
import { RelayConnection } from './connection.ts';
import { Feed } from './feed.ts';

async function connected(serverOptions = {}) {
  const clock = skippingClock();
  const server = await testServer({ clock, ...serverOptions });
  const { signer } = testKey();
  const sent = [];
  server.relay.intercept(({ direction, message }, pass) => {
    if (direction === 'in') sent.push(message);
    pass();
  });
  const waits = [];
  const after = (ms, action) => (waits.push(ms), clock.after(ms, action));
  const url = server.relayUrl;
  const relay = new RelayConnection({ url, signer, clock: { ...clock, after }, log: silentLog });
  onTestFinished(() => relay.stop());
  const note = (content, ageSecs = 0) =>
    signer.sign({ kind: 3401, tags: [], content, created_at: unixNow(clock) - ageSecs });
  return { clock, server, relay, sent, waits, note };
}

function listen(relay) {
  const heard = { contents: new Set(), catchUps: 0 };
  relay.subscribe({
    filters: () => [{ kinds: [3401] }],
    onEvent: ({ content }) => heard.contents.add(content),
    onCaughtUp: () => heard.catchUps++,
  });
  return heard;
}

test('it signs in before any request', async () => {
  const { relay, sent } = await connected();
  const heard = listen(relay);
  relay.start();
  await expect.poll(() => heard.catchUps).toBe(1);
  expect(sent.map(([type]) => type)).toEqual(['AUTH', 'REQ']);
});

test('it resubscribes after every sign-in', async () => {
  const { relay, server, note } = await connected();
  const heard = listen(relay);
  relay.start();
  await expect.poll(() => heard.catchUps).toBe(1);
  server.relay.challenge();
  await expect.poll(() => heard.catchUps).toBe(2);
  server.relay.inject(note('after'));
  await expect.poll(() => [...heard.contents]).toEqual(['after']);
});

test('the first reconnect is within a second, and later ones back off', async () => {
  const { relay, server, waits } = await connected();
  relay.start();
  await relay.whenOnline();
  waits.length = 0;
  await server.close();
  const reconnectWaits = () => waits.filter((ms) => !Number.isInteger(ms));
  await expect.poll(() => reconnectWaits().length).toBeGreaterThanOrEqual(3);
  const [first, second, third] = reconnectWaits();
  expect([first < 1000, second > first, third > second]).toEqual([true, true, true]);
  expect(relay.reason).toMatchObject({
    code: 'relay_down',
    sentence: expect.stringContaining('ECONNREFUSED'),
    fix: expect.stringContaining('relay_url'),
  });
});

test('a silent socket is tested, dropped and replaced', async () => {
  const { relay, server, clock } = await connected();
  const heard = listen(relay);
  relay.start();
  await expect.poll(() => heard.catchUps).toBe(1);
  const speak = silence(server.relay);
  await expect.poll(() => (clock.skip(5000), relay.state)).toBe('offline');
  speak();
  await expect.poll(() => (clock.skip(200), heard.catchUps)).toBe(2);
});

test('an event counts as sent only on the OK, and a refusal keeps its reason', async () => {
  const { relay, server, clock, note } = await connected();
  relay.start();
  await relay.whenOnline();
  await expect(relay.publish(note('old', 5000))).rejects.toMatchObject({
    code: 'stale_event',
    message: expect.stringContaining('timestamp too far'),
  });
  dropFrames(server.relay, eventOfKind(3401, 'in'));
  const unanswered = relay.publish(note('lost'));
  clock.skip(10_000);
  await expect(unanswered).rejects.toMatchObject({ code: 'no_answer' });
});

test('a key that the relay does not admit is told to link', async () => {
  const { relay } = await connected({ isMember: () => false });
  relay.start();
  await expect.poll(() => relay.reason?.code).toBe('not_linked');
});

test('malformed frames and forged events do no harm', async () => {
  const { relay, server, note } = await connected();
  server.relay.intercept(({ direction, message }, pass) => {
    const junk = [[], [1], ['EVENT'], ['EVENT', message[1], null], ['OK', 'x', 1], ['CLOSED', 5]];
    if (direction === 'out') junk.forEach((each) => pass({ direction, message: each }));
    pass();
  });
  server.relay.inject(note('real'), { ...note('other'), content: 'forged' });
  relay.start();
  await relay.whenOnline();
  expect((await relay.query([{ kinds: [3401] }])).map(({ content }) => content)).toEqual(['real']);
});

test('an error in a listener costs the socket, and not the process or the event', async () => {
  const { relay, server, note } = await connected();
  let deliveries = 0;
  const onEvent = () => {
    if (++deliveries === 1) throw new Error('The disk failed.');
  };
  relay.subscribe({ filters: () => [{ kinds: [3401] }], onEvent });
  server.relay.inject(note('one'));
  relay.start();
  await expect.poll(() => deliveries).toBe(2);
});

test('a request whose end is lost gives up, however many events keep coming', async () => {
  const { relay, server, clock, note } = await connected();
  relay.start();
  await relay.whenOnline();
  dropFrames(server.relay, ({ message }) => message[0] === 'EOSE', 1);
  let outcome;
  let heard = 0;
  relay.scan([{ kinds: [3401] }], () => heard++).catch(({ code }) => (outcome = code));
  while (!outcome && heard < 200) {
    const before = heard;
    server.relay.inject(note(`${heard}`));
    await expect.poll(() => outcome ?? heard, { interval: 1 }).not.toBe(before);
    clock.skip(3000);
  }
  expect(outcome).toBe('no_answer');
});

function feedOn({ relay, clock }, options = {}) {
  const store = new Store(':memory:');
  const seen = new Set();
  const feed = new Feed({
    name: 'test',
    filter: { kinds: [3401] },
    overlapSecs: 1200,
    floor: () => 0,
    onEvent: ({ content }) => seen.add(content),
    recorded: async () => true,
    relay,
    store,
    clock,
    ...options,
  });
  feed.follow();
  relay.start();
  return { feed, seen, cursor: () => store.fact('cursor:test') };
}

test('a feed pages past the most that the relay returns at once', async () => {
  const setup = await connected();
  const template = setup.note('');
  const numbered = (_, n) => {
    const id = n.toString(16).padStart(64, '0');
    return { ...template, id, content: String(n), created_at: template.created_at - (n >> 3) };
  };
  setup.server.relay.injectAll(Array.from({ length: 2500 }, numbered));
  const { feed, seen } = feedOn(setup);
  await expect.poll(() => feed.caughtUp).toBe(true);
  expect(seen.size).toBe(2500);
});

test('a poll does not start a long first read over', async () => {
  const setup = await connected();
  const template = setup.note('');
  const numbered = (_, n) => ({ ...template, id: n.toString(16).padStart(64, '0') });
  setup.server.relay.injectAll(Array.from({ length: 500 }, numbered));
  const release = holdFrames(setup.server.relay, ({ message }) => message[2]?.until);
  const { feed } = feedOn(setup);
  await expect.poll(() => release.held).toHaveLength(1);
  await feed.poll();
  release();
  await expect.poll(() => feed.caughtUp).toBe(true);
  expect(setup.sent.filter(([type, , page]) => type === 'REQ' && !page.until)).toHaveLength(1);
});

test('a feed resumes from its cursor with overlap, and no event can move the cursor', async () => {
  const setup = await connected();
  setup.server.relay.inject(setup.note('from the future', -1e6));
  const { feed, cursor } = feedOn(setup);
  await expect.poll(cursor).toBeLessThanOrEqual(unixNow(setup.clock) + 60);
  const saved = cursor();
  const lastSince = () => setup.sent.findLast(([type]) => type === 'REQ')[2].since;
  await feed.poll();
  expect(lastSince()).toBe(saved - 300);
  const polled = cursor();
  setup.server.relay.disconnect();
  await expect.poll(lastSince).toBe(polled - 1200);
});

test('the cursor stays put while events could not be recorded', async () => {
  const setup = await connected();
  const { feed, cursor } = feedOn(setup, { recorded: async () => false });
  await expect.poll(() => feed.caughtUp).toBe(true);
  await feed.poll();
  expect(cursor()).toBeUndefined();
});
