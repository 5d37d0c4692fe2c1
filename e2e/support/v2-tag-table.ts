// What a seller's v2 events, and a buyer's follow-ups, may hold, written from the wire's description. It shares no code with
// main/protocol, so that one mistake cannot be made in both the writer and its check.
import { createHash } from 'node:crypto';

const H = /^[0-9a-f]{64}$/;
const OID = /^[0-9a-f]{40}$/;
const SIG = /^[0-9a-f]{128}$/;
const N = /^(0|[1-9][0-9]*)$/;
const ANY = /./;
const oneOf = (words) => new RegExp(`^(${words.replaceAll(' ', '|')})$`);

// A rule is [what identifies the row, the whole row]. A list rule has a vocabulary instead.
const tag = (name, ...values) => ({ id: [name], row: [name, ...values] });
const qualified = (name, which, ...values) => ({
  id: [name, which],
  row: [name, which, ...values],
});
const tokens = (which) => ({ id: ['tokens', ANY, which], row: ['tokens', N, which] });
const list = (name, words) => ({ id: [name], vocabulary: oneOf(words) });
const PAIR = [tag('content-id', H), tag('content-commitment', H)];
const PINS = ['job-class', 'target-repo', 'base', 'accepts'];
const FIGURES = [tag('wall_time', N, 'ms'), tokens('input'), tokens('output'), tokens('total')];
const REASONS =
  'below_rate unsupported_version mint_incompatible at_capacity execution_failed delivery_failed no_sentinel session_expired turn_too_large other';

const find = (event, ...start) => event.tags.find((row) => start.every((v, i) => row[i] === v));
const fits = (shape, row) =>
  shape.every((want, i) => (want instanceof RegExp ? want.test(row[i] ?? '') : want === row[i]));

/** An optional tag is held to its shape on the public lane too. */
const ifPresent = (event, rule) => (event.tags.some((row) => fits(rule.id, row)) ? [rule] : []);
const ROOT = (offer) => ({ id: ['e', ANY, '', 'root'], row: ['e', offer.id, '', 'root'] });
const REPLY = { id: ['e', ANY, '', 'reply'], row: ['e', H, '', 'reply'] };
const repliesTo = (event) => event.tags.find((row) => fits(REPLY.id, row))?.[1];

/** A turn's request is CBOR, in which a text of 64 bytes follows the key "i". */
function asksFor(event, paymentId) {
  const cbor = Buffer.from(find(event, 'creq')?.[1].slice(5) ?? '', 'base64url');
  return cbor.includes(`\x61i\x78\x40${paymentId}`);
}

function claim(event, offer, secret) {
  const free = find(offer, 'param', 'payment', 'none');
  const seller = qualified('p', event.pubkey);
  return {
    required: [
      ...ifPresent(event, tag('session', '1')),
      tag('status', 'processing'),
      free ? tag('payment', 'none') : tag('creq', /^creqA[\w-]+=*$/),
      ...(secret ? [] : [seller]),
    ],
    allowed: [
      seller,
      list('agents', 'claude codex cursor'),
      list('harness_family', 'claude-code codex cursor goose'),
      list('capabilities', 'node python rust'),
      ...PAIR,
    ],
    forbidden: [free ? 'creq' : 'payment'],
  };
}

function gitRules(offer, secret, followUpId) {
  const bound = (name) => find(offer, name)?.[1];
  const jobRepo = new RegExp(`/${offer.pubkey}/${find(offer, 'job')[1]}(\\.git)?$`);
  const first = secret ? /^refs\/heads\/delivery\/[0-9a-f]{64}$/ : /^(?!refs\/)./;
  const later = secret
    ? `refs/heads/delivery/${followUpId}`
    : new RegExp(`^maxplayer/${offer.id.slice(0, 8)}-t([2-9]|[1-9][0-9]+)$`);
  const branch = followUpId ? later : first;
  return [
    tag('repo', bound('repo') ?? (secret ? jobRepo : ANY)),
    tag('branch', bound('branch') ?? branch),
    tag('commit', OID),
  ];
}

function result(event, offer, secret) {
  const inline = find(event, 'delivery', 'inline');
  const contribution = find(offer, 'job-class', 'contribution');
  const mayInline = find(offer, 'param', 'accepts-delivery')?.includes('inline') && !contribution;
  const hasFigures = find(event, 'wall_time') ?? find(event, 'tokens');
  const jobHash = createHash('sha256').update('maxplayer/job/v2\0').update(offer.id, 'hex');
  const followUpId = repliesTo(event);
  const paidAgain = followUpId && !find(offer, 'param', 'payment', 'none');
  const gitContent = find(event, 'turn_status', 'needs_input') ? ANY : /^delivery commit /;
  return {
    faults: paidAgain && !asksFor(event, followUpId) ? ['asks for another payment'] : [],
    required: [
      ...ifPresent(event, REPLY),
      ...ifPresent(event, tag('turn_status', oneOf('needs_input out_of_time'))),
      ...ifPresent(event, tag('context', 'reset')),
      ...(paidAgain ? [tag('creq', /^creqA[\w-]+=*$/)] : []),
      tag('award', H),
      tag('output', find(offer, 'output')[1]),
      tag('amount', find(offer, 'amount')[1], 'sat'),
      tag('job-hash', jobHash.digest('hex')),
      qualified('sig', 'seller', SIG),
      tag('delivery', oneOf(mayInline ? 'git inline' : 'git')),
      ...(inline ? PAIR : gitRules(offer, secret, followUpId)),
      ...(contribution ? [qualified('sig', 'seller-contribution', SIG)] : []),
      ...(contribution && !secret ? PINS.map((name) => tag(...find(offer, name))) : []),
      ...(hasFigures ? [tag('metadata_trust', 'seller-claimed')] : []),
    ],
    allowed: [...PAIR, ...FIGURES],
    forbidden: [
      ...(inline ? ['repo', 'branch', 'commit'] : []),
      ...(!inline && !secret ? ['content-id', 'content-commitment'] : []),
      ...(followUpId ? [] : ['context']),
      ...(paidAgain ? [] : ['creq']),
    ],
    onlyBuyer: true,
    content: inline ? /^\{"schema":"maxplayer\.content-envelope\.v2"/ : gitContent,
  };
}

const STATUS_OF_TURN = {
  at_capacity: 'error',
  execution_failed: 'error',
  delivery_failed: 'error',
  no_sentinel: 'error',
  turn_too_large: 'refusal',
  session_expired: 'refusal',
};

function feedback(event, _offer, secret) {
  const code = find(event, 'reason_code')?.[1];
  const ofTurn = repliesTo(event) || code === 'turn_too_large' || code === 'session_expired';
  return {
    required: [
      ...(ofTurn ? [REPLY, tag('status', STATUS_OF_TURN[code] ?? 'no such code')] : []),
      ...(ofTurn && secret ? [tag('award', H)] : []),
      tag('status', oneOf('progress claim_released refusal error')),
      tag('reason_code', secret ? oneOf(REASONS) : ANY),
      ...(secret && find(event, 'status', 'progress') ? [tag('award', H)] : []),
    ],
    allowed: [qualified('p', event.pubkey), tag('award', H), ...PAIR],
    forbidden: secret ? [] : ['award'],
  };
}

function followUp(event, _offer, secret) {
  const message = secret ? PAIR : [tag('i', /\S/)];
  const turn = [REPLY, tag('turn', /^([2-9]|[1-9][0-9]+)$/), qualified('param', 'deadline', N)];
  const closes = find(event, 'status', 'close');
  return {
    faults: event.content === '' || secret ? [] : ['has content'],
    required: [
      tag('p', H),
      tag('status', oneOf('turn close')),
      ...(closes ? [] : [...turn, ...message]),
    ],
    allowed: [REPLY],
    forbidden: [
      'award',
      ...(secret ? [] : ['job', 'visibility']),
      ...(closes ? ['turn', 'param', 'i', 'content-id'] : []),
    ],
  };
}

const TABLE = { 3402: claim, 3403: result, 3404: feedback, 3412: followUp };

function isExactly(rule, row) {
  if (!rule.vocabulary) return row.length === rule.row.length && fits(rule.row, row);
  const values = row.slice(1);
  const ascending = values.every((value, i) => i === 0 || values[i - 1] < value);
  return values.length > 0 && ascending && values.every((value) => rule.vocabulary.test(value));
}

/** Everything wrong with a claim, result, feedback or follow-up on a v2 offer. Empty if it conforms. */
export function v2Faults(event, offer): string[] {
  const secret = Boolean(find(offer, 'visibility', 'private'));
  const entry = TABLE[event.kind]?.(event, offer, secret);
  if (!entry) return [`a seller does not answer an offer with kind ${event.kind}`];
  const byBuyer = event.kind === 3412;
  const lane = [
    tag('v', '2'),
    tag('job', find(offer, 'job')[1]),
    ...(secret ? [] : [tag('visibility', 'public')]),
  ];
  const required = [
    tag('t', 'maxplayer'),
    ...(byBuyer && !secret ? [tag('v', '1')] : lane),
    ROOT(offer),
    ...(byBuyer ? [] : [qualified('p', offer.pubkey)]),
    ...entry.required,
  ];
  const rowsOf = (rule) => event.tags.filter((row) => fits(rule.id, row));
  const faults = [...(entry.faults ?? [])];

  for (const rule of required) {
    const rows = rowsOf(rule);
    if (rows.length !== 1 || !fits(rule.row, rows[0])) faults.push(`needs one ${rule.id[0]}`);
  }
  for (const name of entry.forbidden) if (find(event, name)) faults.push(`forbidden ${name}`);
  if (!find(event, 'content-id') !== !find(event, 'content-commitment')) faults.push('half a pair');
  if (entry.onlyBuyer && rowsOf(tag('p')).length > 1) faults.push('names more than the buyer');

  if (!secret) {
    const checksContent = event.kind === 3403 && !entry.content.test(event.content);
    return checksContent ? [...faults, 'wrong content'] : faults;
  }
  if (event.content !== '') faults.push('has content');
  for (const row of event.tags) {
    const rule = [...required, ...entry.allowed].find(({ id }) => fits(id, row));
    if (!rule) faults.push(`unknown ${row[0]}`);
    else if (rowsOf(rule).length > 1) faults.push(`repeats ${row[0]}`);
    else if (!isExactly(rule, row)) faults.push(`malformed ${row[0]}`);
  }
  return faults;
}
