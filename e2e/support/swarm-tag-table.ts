// What a seller's swarm membership and review request must hold, written from the wire's
// description. Like v2-tag-table.ts, it shares no code with main/protocol.
import { isDeepStrictEqual } from 'node:util';

const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
const valueOf = (event, name) => event.tags.find(([first]) => first === name)?.[1] ?? '';
const failing = (checks) => Object.keys(checks).filter((name) => !checks[name]);

const MARKET = [
  ['t', 'maxplayer'],
  ['v', '1'],
];

/** The names of the rules that it breaks. */
export function membershipFaults(event, buyer, slug) {
  const [since, minutes, status] = ['since', 'minutes', 'status'].map((name) =>
    valueOf(event, name),
  );
  const rows = [
    ...MARKET,
    ['d', `${buyer}:${slug}`],
    ['a', `30344:${buyer}:${slug}`],
    ['p', buyer],
    ['since', since],
    ['minutes', minutes],
    ['status', status],
  ];
  return failing({
    kind: event.kind === 30342,
    tags: isDeepStrictEqual(sorted(event.tags), sorted(rows)),
    since: /^[1-9]\d{9}$/.test(since) && Number(since) <= event.created_at,
    minutes: /^[1-9]\d*$/.test(minutes) && Number(minutes) <= 480,
    status: status === 'joined' || status === 'left',
    note: Buffer.byteLength(event.content) <= 4096,
  });
}

/** `envelope` is the task's, for a targeted private offer. */
export function reviewRequestFaults(event, { offer, reviewer, envelope = null }) {
  const secret = valueOf(offer, 'visibility') === 'private';
  const nonce = valueOf(event, 'request_nonce');
  const rows = [
    ...MARKET,
    ['e', offer.id, '', 'root'],
    ['e', offer.id, '', 'reply'],
    ['p', reviewer],
    ['classifier', 'execution-safety', '1'],
    ['request_nonce', nonce],
    ...(secret ? [['visibility', 'private']] : []),
  ];
  const subject = { offer: offer.id, event: offer.id, kind: 3401, commit: null };
  const open = valueOf(offer, 'discovery') === 'open';
  const bundle = {
    subject,
    offer: { ...offer, tags: offer.tags.map((row) => (row[0] === 'i' ? ['i', ''] : row)) },
    ...(open && { public_task_b64: Buffer.from(valueOf(offer, 'i')).toString('base64') }),
    task_envelope: envelope,
    delivery: null,
  };
  return failing({
    kind: event.kind === 3409,
    tags: isDeepStrictEqual(sorted(event.tags), sorted(rows)),
    nonce: /^[0-9a-f]{32}$/.test(nonce),
    content: isDeepStrictEqual(
      JSON.parse(event.content),
      JSON.parse(JSON.stringify(secret ? bundle : subject)),
    ),
  });
}
