import { expect, test } from 'vitest';
import { readProvisionBody } from './buyer/checks.ts';
import { buildVerdict } from './buyer/verdict.ts';
import { checkCarried, readEnvelope } from './content.ts';
import { readOffer } from './offer.ts';
import { provisionRequest, readProvisionReply } from './provisioning.ts';
import { jobRepoUrl } from './repos.ts';
import { bindTask } from './task.ts';
import {
  buyer,
  COMMIT,
  faultOf,
  GIT_BASE,
  jobOn,
  NOW,
  OTHER_ID,
  postOffer,
  seller,
  service,
  setting,
  sign,
  tradeOn,
  valueOf,
} from '../../e2e/fixtures/trade.fixture.ts';
import { readVerdict } from './verdict.ts';
import { makeWrap, openWrap, reviewMessage } from './wrap.ts';

const TARGETED = 'v2-private-targeted';
const ME = seller.signer.pubkey;
const input = (path) => ({ commit: COMMIT, path, sizeBytes: 3, sha256: OTHER_ID });

/** A targeted offer whose buyer commits to an edited body, as a faulty buyer would. */
function bindEdited(terms, edit = (body) => body, servicePubkey = service.pubkey) {
  const { event, envelope } = postOffer(TARGETED, terms);
  const outer = JSON.parse(envelope.text);
  const edited = edit(JSON.parse(Buffer.from(outer.body_b64, 'base64').toString()));
  const body = Buffer.from(typeof edited === 'string' ? edited : JSON.stringify(edited));
  const content = readEnvelope(JSON.stringify({ ...outer, body_b64: body.toString('base64') }));
  if (!content.ok) return content;
  const offer = readOffer(setting(['content-commitment', content.value.commitment])(event));
  return bindTask(valueOf(offer), content.value, servicePubkey);
}
const withFields = (fields) => faultOf(bindEdited({}, (body) => ({ ...body, ...fields })));

test('[V2.10 strict-body accepts] a body with other spacing and key order', () => {
  const respaced = (body) =>
    JSON.stringify(Object.fromEntries(Object.entries(body).reverse()), null, 2);
  const task = 'Say "a": \\ and "b":';
  expect(valueOf(bindEdited({ task }, respaced)).brief.task).toBe(task);
});

test('[V2.10 strict-body refuses] unknown, repeated, null or misplaced keys', () => {
  for (const fields of [
    { more: 1 },
    { contribution: null },
    { revision: 1 },
    { dispatch: { capabilities: [] } },
    { attachments: undefined },
  ]) {
    expect(withFields(fields)).toBe('V2.10 malformed_json');
  }
  for (const fields of [
    { text: ' \n' },
    { offer_id: OTHER_ID },
    { award_id: OTHER_ID },
    { dispatch: undefined },
  ]) {
    expect(withFields(fields)).toBe('V2.10 wrong_fields');
  }
  for (const key of ['"text"', '"t\\u0065xt" ', '"__proto__"']) {
    const repeated = (body) => JSON.stringify(body).replace('{', `{${key}:"other",`);
    expect(faultOf(bindEdited({}, repeated))).toBe('V2.10 malformed_json');
  }
  expect(withFields({ text: 'x'.repeat(16_000) })).toBe('V2.10 too_large');
  const { text } = postOffer(TARGETED).envelope;
  expect(faultOf(readEnvelope(text.replace('"body_b64":"', '$& ')))).toBe('V2.10 bad_base64');
});

test('[V2.10 carrier-agrees accepts] each envelope with the event that names it', () => {
  const { job, ...steps } = tradeOn(TARGETED, { acceptsInline: true, answer: 'Yes.' });
  const { job: gitJob, reject } = tradeOn(TARGETED);
  for (const [offer, step] of [
    [job, steps.claim],
    [job, steps.result],
    [job, steps.feedback],
    [gitJob, reject],
  ]) {
    const content = valueOf(readEnvelope(step.envelope.text));
    expect(checkCarried(content, offer, step, service.pubkey)).toBeUndefined();
  }
});

test('[V2.10 carrier-agrees refuses] another author, job, message, commitment or award', () => {
  for (const field of ['author', 'job_id', 'message_id'])
    expect(withFields({ [field]: OTHER_ID })).toBe('V2.10 content_mismatch');
  const swapped = valueOf(readEnvelope(postOffer(TARGETED).envelope.text));
  expect(bindTask(jobOn(TARGETED), swapped, service.pubkey).violation.sentence).toContain(
    'commitment',
  );
  const { job, feedback } = tradeOn(TARGETED);
  const content = valueOf(readEnvelope(feedback.envelope.text));
  expect(
    checkCarried(content, job, { ...feedback, awardId: OTHER_ID }, service.pubkey).sentence,
  ).toContain('award');
});

test('[V2.11 service-key accepts] content is addressed to buyer, seller and service', () => {
  const everyone = [buyer.signer.pubkey, ME, service.pubkey].sort();
  expect(tradeOn(TARGETED).claim.envelope.recipients).toEqual(everyone);
});

test('[V2.11 service-key refuses] a task that names a service other than ours', () => {
  expect(faultOf(bindEdited({}, undefined, OTHER_ID))).toBe('V2.11 wrong_recipients');
  expect(withFields({ recipients: [buyer.signer.pubkey, ME].sort() })).toBe(
    'V2.11 wrong_recipients',
  );
});

test('[V2.16 listed-inputs accepts] files beside one another', () => {
  const inputs = ['a', 'a.txt', 'ab/c', 'é/.gitignore'].map(input);
  expect(valueOf(bindEdited({ inputs })).brief.inputs).toEqual(inputs);
});

test('[V2.16 listed-inputs refuses] unsafe, repeated, nested or foreign paths', () => {
  for (const path of ['', '/a', '../a', 'a/./b', 'a//b', 'a/.GIT/x', 'c:x', 'a\\b', 'a\nb']) {
    const { violation } = bindEdited({ inputs: [input(path)] });
    expect(violation.sentence).toBe('The body has a bad "attachments.0.path".');
  }
  for (const paths of [
    ['a', 'a'],
    ['a/b', 'a.txt', 'a'],
  ]) {
    expect(faultOf(bindEdited({ inputs: paths.map(input) }))).toBe('V2.16 overlapping_inputs');
  }
  const foreign = (body) => ({
    ...body,
    attachments: [{ ...body.attachments[0], repo_id: OTHER_ID }],
  });
  expect(faultOf(bindEdited({ inputs: [input('a')] }, foreign))).toBe('V2.10 foreign_input');
});

const replyFor = (job, fields) =>
  JSON.stringify({
    repo: jobRepoUrl(GIT_BASE, job),
    job_id: job.jobTag,
    max_file_bytes: 1,
    max_repository_bytes: 2,
    max_objects: 3,
    max_pack_bytes: 4,
    ...fields,
  });

test('[V2.15 provisioning-call accepts] the signed chain, and the reply for this job', () => {
  const { job, claim, award } = tradeOn(TARGETED);
  const { url, body } = provisionRequest(GIT_BASE, job, {
    claim: { ...claim.event, seen: 1 },
    award: award.event,
  });
  expect(url).toBe(`https://relay.example/api/jobs/private/${job.jobTag}`);
  expect(valueOf(readProvisionBody(body))).toMatchObject({
    offer: { id: job.id },
    seller: ME,
    awardId: award.id,
  });
  expect(valueOf(readProvisionBody(provisionRequest(GIT_BASE, job).body)).seller).toBeUndefined();
  expect(valueOf(readProvisionReply(replyFor(job), job, GIT_BASE)).maxObjects).toBe(3);
});

test('[V2.15 provisioning-call refuses] a broken chain, or a reply for another job', () => {
  const { job, claim, award, accept } = tradeOn(TARGETED);
  const fault = (chain) => faultOf(readProvisionBody(provisionRequest(GIT_BASE, job, chain).body));
  expect(fault({ claim: claim.event, award: accept.event })).toBe('V2.15 bad_chain');
  expect(fault({ claim: claim.event, award: { ...award.event, created_at: 1 } })).toBe(
    'V2.15 malformed_json',
  );
  for (const fields of [{ repo: `${GIT_BASE}a/b` }, { job_id: OTHER_ID }]) {
    expect(faultOf(readProvisionReply(replyFor(job, fields), job, GIT_BASE))).toBe(
      'V2.15 wrong_repository',
    );
  }
});

test('[V2.22 verdict-reader accepts] a public and a wrapped verdict, held from 0.5 or on any error', () => {
  const { job, result } = tradeOn(TARGETED);
  const judged = (outcome) => {
    const event = sign({ signer: service }, buildVerdict(job, result, outcome));
    const opened = openWrap(seller.signer, makeWrap(service, ME, reviewMessage(event), NOW));
    const { resultId, held, reason } = valueOf(readVerdict(opened.event, job, service.pubkey));
    expect(resultId).toBe(result.id);
    return `${held} ${reason.sentence}`;
  };
  expect(judged({ unsafe: 0.49 })).toMatch(/^false/);
  expect(judged({ unsafe: 0.5 })).toMatch(/^true .*50%/);
  expect(judged({ errorCode: 'unsupported_input' })).toMatch(/^true .*binary/);
  expect(judged({ errorCode: 'provider_down' })).toMatch(/^true .*no fault of the delivery/);
});

test('[V2.22 verdict-reader refuses] a verdict by anyone else, or on another job', () => {
  const { job, result } = tradeOn('v2-public');
  const verdict = buildVerdict(job, result, { unsafe: 1 });
  expect(faultOf(readVerdict(sign(buyer, verdict), job, service.pubkey))).toBe(
    'V2.22 wrong_author',
  );
  const genuine = sign({ signer: service }, verdict);
  expect(faultOf(readVerdict(genuine, job, undefined))).toBe('V2.22 wrong_author');
  expect(faultOf(readVerdict(genuine, jobOn('v2-public'), service.pubkey))).toBe(
    'V2.22 wrong_subject',
  );
  const forged = makeWrap(buyer.signer, ME, reviewMessage({ ...genuine, content: '{}' }), NOW);
  expect(faultOf(openWrap(seller.signer, forged).violation)).toBe('V2.22 bad_signature');
});
