import { expect, test } from 'vitest';
import { destinationOf, sourcesOf } from './destination.ts';
import { buildVersionRefusal } from './feedback.ts';
import { readOffer, unsupportedOffer } from './offer.ts';
import {
  adding,
  buyer,
  CONTRIBUTION,
  faultOf,
  GIT_BASE,
  jobOn,
  LANES,
  NOW,
  OTHER_ID,
  postOffer,
  REMOTE,
  rowIn,
  saying,
  seller,
  setting,
  valueOf,
  without,
} from '../../e2e/fixtures/trade.fixture.ts';

const [V1, PUBLIC, TARGETED, OPEN] = LANES;
const JOB_TAG = '10'.repeat(32);
const JOB_REPO = `${GIT_BASE}${buyer.signer.pubkey}/${JOB_TAG}`;
const DELIVERY_REF = `refs/heads/delivery/${OTHER_ID}`;
const pinned = { contribution: CONTRIBUTION };
const bound = { binding: { repo: 'https://git.example/r.git', branch: 'fix/it' } };
const privatelyBound = { jobTag: JOB_TAG, binding: { repo: JOB_REPO, branch: DELIVERY_REF } };
const openTask = (edit) => (event) => setting(['i', edit(rowIn(event, 'i')[1])])(event);

// Each rule: a lane, the offer's terms, an edit that breaks it, and the fault that it must give.
const RULES = {
  '2.1 offer-namespace': [
    [V1, {}, without('t'), '2.1 wrong_namespace'],
    [PUBLIC, {}, setting(['t', 'mobee']), '2.1 wrong_namespace'],
  ],
  '2.1 offer-version': [
    [V1, {}, without('v'), '2.1 missing_version'],
    [V1, {}, setting(['v', '3']), '2.1 unsupported_version'],
    [V1, {}, setting(['v', '10']), '2.1 unsupported_version'],
  ],
  '2.2 offer-tags': ['i', 'output', 'amount', 'param'].map((name) => [
    V1,
    {},
    without(name),
    '2.2 missing_tag',
  ]),
  '6.1 price': [
    ...['-1', '1.5', '1e3', '', ' 1', '18446744073709551616'].map((amount) => [
      V1,
      {},
      setting(['amount', amount, 'sat']),
      '6.1 malformed_tag',
    ]),
    [V1, {}, setting(['amount', '1', 'usd']), '6.1 malformed_tag'],
    [V1, {}, setting(['amount', '9007199254740993', 'sat']), '6.1 huge_amount'],
  ],
  '6.1 whole-binding': [
    ...['delivery', 'repo', 'branch'].map((name) => [
      V1,
      bound,
      without(name),
      '6.1 partial_binding',
    ]),
    ...['-f', 'a..b', 'a:b', 'a.lock', 'a//b'].map((name) => [
      V1,
      bound,
      setting(['branch', name]),
      '6.1 bad_binding',
    ]),
  ],
  '6.1 pins': [
    [V1, pinned, without('job-class'), '6.1 broken_pins'],
    [V1, pinned, without('base'), '2.2 missing_tag'],
    [V1, pinned, setting(['accepts', 'patch']), '6.1 broken_pins'],
    [V1, pinned, setting(['base', '--upload-pack=x', CONTRIBUTION.baseOid]), '6.1 broken_pins'],
    [V1, pinned, setting(['base', 'main', 'AB'.repeat(20)]), '6.1 broken_pins'],
    [V1, pinned, setting(['target-repo', 'me', CONTRIBUTION.cloneUrl]), '6.1 broken_pins'],
  ],
  'V2.1 lane': [
    [PUBLIC, {}, without('visibility'), 'V2.1 no_lane'],
    [TARGETED, {}, without('discovery'), 'V2.1 no_lane'],
    [OPEN, {}, setting(['visibility', 'secret']), 'V2.1 no_lane'],
  ],
  'V2.2 private-strictness': [
    [TARGETED, {}, adding(['client', 'x']), 'V2.2 unknown_tag'],
    [TARGETED, {}, adding(['param', 'harness_model', 'm']), 'V2.2 unknown_tag'],
    [TARGETED, {}, adding(['param agent', 'claude']), 'V2.2 unknown_tag'],
    [TARGETED, pinned, adding(['base', 'main', CONTRIBUTION.baseOid]), 'V2.2 unknown_tag'],
    [TARGETED, {}, setting(['p', seller.signer.pubkey, 'wss://r']), 'V2.2 extra_elements'],
    [OPEN, {}, setting(['amount', '1', 'sat', '']), 'V2.2 extra_elements'],
    [OPEN, {}, adding(['param', 'accepts-delivery', 'inline', 'git']), 'V2.2 unordered_list'],
    [OPEN, {}, adding(['param', 'accepts-delivery']), 'V2.2 unordered_list'],
    [OPEN, {}, setting(['output', 'text/plain']), 'V2.2 unknown_word'],
    [OPEN, {}, saying('hello'), 'V2.2 public_content'],
  ],
  'V2.2 no-repeats': [
    [PUBLIC, {}, adding(['amount', '1', 'sat']), 'V2.2 repeated_tag'],
    [PUBLIC, {}, adding(['visibility', 'private']), 'V2.2 repeated_tag'],
    [OPEN, {}, adding(['t', 'maxplayer']), 'V2.2 repeated_tag'],
  ],
  'V2.3 offer-tags': [
    [PUBLIC, {}, without('job'), 'V2.3 missing_tag'],
    [PUBLIC, {}, setting(['amount', '007', 'sat']), 'V2.3 malformed_tag'],
    [PUBLIC, {}, adding(['p', OTHER_ID]), 'V2.3 many_targets'],
    [PUBLIC, {}, adding(['content-id', OTHER_ID]), 'V2.3 forbidden_tag'],
    [TARGETED, {}, adding(['i', 'task']), 'V2.3 forbidden_tag'],
    [TARGETED, {}, without('content-id'), 'V2.3 missing_tag'],
    [TARGETED, {}, without('p'), 'V2.3 wrong_value'],
    [OPEN, {}, adding(['p', OTHER_ID]), 'V2.3 wrong_value'],
    [TARGETED, privatelyBound, setting(['repo', REMOTE]), 'V2.3 bad_binding'],
    [TARGETED, privatelyBound, setting(['branch', 'refs/heads/main']), 'V2.3 bad_binding'],
  ],
  'V2.3 open-task': [
    [OPEN, {}, openTask(() => 'plain text'), 'V2.3 malformed_json'],
    [OPEN, {}, openTask((json) => json.replace('{', '{"text":"first",')), 'V2.3 malformed_json'],
    [OPEN, {}, openTask((json) => json.replace('{', '{"attachments":[],')), 'V2.3 malformed_json'],
    [OPEN, {}, openTask((json) => json.replace('Write it', 'x'.repeat(16_384))), 'V2.3 too_large'],
    [OPEN, {}, openTask((json) => json.replace('Write it', ' ')), 'V2.3 blank_task'],
    [OPEN, pinned, without('job-class'), 'V2.3 class_differs'],
  ],
  'V2.3 mirrored-filters': [
    [OPEN, { wants: { agent: 'codex' } }, without('param', 'agent'), 'V2.3 filters_differ'],
    [
      OPEN,
      { wants: { agent: 'mine' } },
      adding(['param', 'agent', 'codex']),
      'V2.3 filters_differ',
    ],
    [
      OPEN,
      { wants: { capabilities: ['rust', 'node'] } },
      setting(['param', 'capability', 'node'], 2),
      'V2.3 filters_differ',
    ],
  ],
  'V2.19 free-offer': [
    [PUBLIC, { free: true, amount: 0 }, setting(['amount', '5', 'sat']), 'V2.3 priced_free_job'],
  ],
};

for (const [rule, cases] of Object.entries(RULES)) {
  test(`[${rule} accepts] the offer as it was posted`, () => {
    for (const [lane, terms] of cases) expect(jobOn(lane, terms).lane).toBe(lane);
  });
  test(`[${rule} refuses] the offer once it is broken`, () => {
    const faults = cases.map(([lane, terms, edit]) =>
      faultOf(readOffer(edit(postOffer(lane, terms).event))),
    );
    expect(faults).toEqual(cases.map((each) => each[3]));
  });
}

test.each(LANES)('the same terms on %s give the same brief', (lane) => {
  const wants = { agent: 'codex', family: 'codex', model: 'm', capabilities: ['node', 'rust'] };
  const terms = { task: ' é\n| ', output: 'application/json', wants, acceptsInline: true };
  const job = jobOn(lane, { ...terms, ...pinned, checksEnv: 'nix-flake' });
  expect(job).toMatchObject({
    amount: 100,
    deadline: NOW + 600,
    free: false,
    acceptsInline: true,
    isContribution: true,
    checksEnv: 'nix-flake',
  });
  expect(job.brief).toEqual({
    task: terms.task,
    requestedOutput: terms.output,
    wants,
    ...pinned,
    inputs: [],
  });
});

test('[2.3 unknown-tags accepts] an offer with tags from the future is read', () => {
  for (const lane of [V1, PUBLIC]) {
    const event = adding(
      ['client', 'x'],
      ['param', 'colour', 'red'],
      [],
      ['t', 'more'],
    )(postOffer(lane).event);
    expect(valueOf(readOffer(setting(['output', 'x', 'extra'])(event))).output).toBe('x');
  }
});

test('[2.3 unknown-tags refuses] to let such a tag, or a second of a name, change the terms', () => {
  const { event } = postOffer(V1);
  const noisy = adding(
    ['price', '1'],
    ['amount', '1', 'sat'],
    ['p', OTHER_ID],
    ['job', OTHER_ID],
  )(event);
  expect({ ...valueOf(readOffer(noisy)), event }).toEqual(valueOf(readOffer(event)));
});

test('the farthest deadline still makes a date', () => {
  const { deadline } = jobOn(V1, { deadline: '18446744073709551615' });
  expect(new Date(deadline * 1000).getUTCFullYear()).toBe(275_760);
});

test('only an offer in an unknown version is answered with unsupported_version', () => {
  const { event } = postOffer(TARGETED, { jobTag: JOB_TAG });
  expect(unsupportedOffer(event)).toBeUndefined();
  expect(unsupportedOffer(without('amount')(event))).toBeUndefined();
  const future = setting(['v', '3'])(event);
  expect(unsupportedOffer(without('t')(future))).toBeUndefined();
  const offer = unsupportedOffer(future);
  expect(offer).toEqual({
    id: event.id,
    buyer: event.pubkey,
    target: seller.signer.pubkey,
    jobTag: JOB_TAG,
  });
  const { draft } = buildVersionRefusal(seller.signer.pubkey, offer);
  expect(['status', 'reason_code', 'job'].map((name) => rowIn(draft, name)[1])).toEqual([
    'refusal',
    'unsupported_version',
    JOB_TAG,
  ]);
});

const destination = (lane, terms, gitBase = GIT_BASE) =>
  destinationOf(jobOn(lane, terms), { remote: REMOTE, gitBase });

test('[6.1 bound-destination accepts] a binding wins over our own remote', () => {
  expect(valueOf(destination(V1, {})).url).toBe(REMOTE);
  expect(valueOf(destination(V1, bound))).toEqual({
    url: bound.binding.repo,
    ref: 'refs/heads/fix/it',
    branch: 'fix/it',
  });
});

test('[6.1 bound-destination refuses] a binding or a base that is not https', () => {
  const binding = { repo: 'ext::sh -c x', branch: 'b' };
  expect(faultOf(destination(V1, { binding }))).toBe('6.1 bad_remote');
  const contribution = { ...CONTRIBUTION, cloneUrl: 'file:///etc' };
  expect(faultOf(sourcesOf(jobOn(V1, { contribution })))).toBe('6.1 bad_remote');
});

test('[V2.15 job-repository accepts] a private job goes to its own repository', () => {
  const job = jobOn(OPEN, { jobTag: JOB_TAG });
  const ref = `refs/heads/delivery/${job.id}`;
  const to = valueOf(destinationOf(job, { remote: REMOTE, gitBase: GIT_BASE }));
  expect(to).toEqual({ url: JOB_REPO, ref, branch: ref });
  expect(valueOf(destination(TARGETED, privatelyBound)).ref).toBe(DELIVERY_REF);
});

test('[V2.15 job-repository refuses] a private job is never sent to another host', () => {
  const elsewhere = destination(TARGETED, privatelyBound, 'https://other.example/git/');
  expect(faultOf(elsewhere)).toBe('V2.3 bad_binding');
  expect(faultOf(destinationOf(jobOn(OPEN), { remote: REMOTE }))).toBe('V2.11 no_git_base');
});

test('[V2.16 base-source accepts] an open or public base comes from its clone URL', () => {
  const base = {
    kind: 'remote',
    url: CONTRIBUTION.cloneUrl,
    branch: 'main',
    oid: CONTRIBUTION.baseOid,
  };
  expect(valueOf(sourcesOf(jobOn(PUBLIC, pinned)))).toEqual({ scope: 'public', base });
  expect(valueOf(sourcesOf(jobOn(OPEN, pinned)))).toEqual({ scope: buyer.signer.pubkey, base });
});

test("[V2.16 base-source refuses] to follow a targeted job's clone URL", () => {
  const { base } = valueOf(sourcesOf(jobOn(TARGETED, { ...pinned, jobTag: JOB_TAG }), GIT_BASE));
  expect(base).toEqual({ kind: 'remote', url: JOB_REPO, oid: CONTRIBUTION.baseOid });
});
