// What a seller's v2 events may hold, written from the wire's description. It shares no code with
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

function claim(event, offer, secret) {
  const free = find(offer, 'param', 'payment', 'none');
  const seller = qualified('p', event.pubkey);
  return {
    required: [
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
    // Boxseat offers no sessions.
    forbidden: [free ? 'creq' : 'payment', 'session'],
  };
}

function gitRules(offer, secret) {
  const bound = (name) => find(offer, name)?.[1];
  const jobRepo = new RegExp(`/${offer.pubkey}/${find(offer, 'job')[1]}(\\.git)?$`);
  const branch = secret ? /^refs\/heads\/delivery\/[0-9a-f]{64}$/ : /^(?!refs\/)./;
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
  return {
    required: [
      tag('award', H),
      tag('output', find(offer, 'output')[1]),
      tag('amount', find(offer, 'amount')[1], 'sat'),
      tag('job-hash', jobHash.digest('hex')),
      qualified('sig', 'seller', SIG),
      tag('delivery', oneOf(mayInline ? 'git inline' : 'git')),
      ...(inline ? PAIR : gitRules(offer, secret)),
      ...(contribution ? [qualified('sig', 'seller-contribution', SIG)] : []),
      ...(contribution && !secret ? PINS.map((name) => tag(...find(offer, name))) : []),
      ...(hasFigures ? [tag('metadata_trust', 'seller-claimed')] : []),
    ],
    allowed: [...PAIR, ...FIGURES],
    forbidden: [
      ...(inline ? ['repo', 'branch', 'commit'] : []),
      ...(!inline && !secret ? ['content-id', 'content-commitment'] : []),
      'turn_status',
      'context',
      'creq',
    ],
    onlyBuyer: true,
    content: inline ? /^\{"schema":"maxplayer\.content-envelope\.v2"/ : /^delivery commit /,
  };
}

function feedback(event, _offer, secret) {
  return {
    required: [
      tag('status', oneOf('progress claim_released refusal error')),
      tag('reason_code', secret ? oneOf(REASONS) : ANY),
      ...(secret && find(event, 'status', 'progress') ? [tag('award', H)] : []),
    ],
    allowed: [qualified('p', event.pubkey), tag('award', H), ...PAIR],
    forbidden: secret ? [] : ['award'],
  };
}

const TABLE = { 3402: claim, 3403: result, 3404: feedback };

function isExactly(rule, row) {
  if (!rule.vocabulary) return row.length === rule.row.length && fits(rule.row, row);
  const values = row.slice(1);
  const ascending = values.every((value, i) => i === 0 || values[i - 1] < value);
  return values.length > 0 && ascending && values.every((value) => rule.vocabulary.test(value));
}

/** Everything wrong with a claim, a result or a feedback on a v2 offer. Empty if it conforms. */
export function v2Faults(event, offer): string[] {
  const secret = Boolean(find(offer, 'visibility', 'private'));
  const entry = TABLE[event.kind]?.(event, offer, secret);
  if (!entry) return [`a seller does not answer an offer with kind ${event.kind}`];
  const required = [
    tag('t', 'maxplayer'),
    tag('v', '2'),
    tag('job', find(offer, 'job')[1]),
    tag('e', offer.id, '', 'root'),
    qualified('p', offer.pubkey),
    ...(secret ? [] : [tag('visibility', 'public')]),
    ...entry.required,
  ];
  const rowsOf = (rule) => event.tags.filter((row) => fits(rule.id, row));
  const faults = [];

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
