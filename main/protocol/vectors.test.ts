import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { sharedJson } from '../../e2e/support/needs.ts';
import { readAttestation, writeAttestation } from './attestation.ts';
import { rejectText } from './buyer-steps.ts';
import { buildAward } from './buyer/decisions.ts';
import { buildOffer } from './buyer/offer.ts';
import { buildClaim } from './claim.ts';
import { commitIdentity, commitMessage } from './commit.ts';
import { readEnvelope } from './content.ts';
import { mintsRequested, writeCreq } from './creq.ts';
import { destinationOf } from './destination.ts';
import { createSigner } from './events.ts';
import { contributionDigest, jobHash, receiptDigest, sha256Hex } from './hashes.ts';
import { mintHost } from './mints.ts';
import { readHttpAuth, signHttpAuth } from './nip98.ts';
import { readOffer } from './offer.ts';
import { defaultRemote, gitBaseOf, isAllowedRepoUrl, isRelayGit } from './repos.ts';
import { sentinelMatches, writeSentinel } from './sentinel.ts';
import { readTradeEvent } from './trade-event.ts';
import {
  buyer,
  MINT,
  postOffer,
  REMOTE,
  setting,
  signerOf,
  tradeOn,
  valueOf,
} from '../../e2e/fixtures/trade.fixture.ts';
import { REJECT_CODES } from './vocabulary.ts';
import { p2pkSecret, walletSeed } from './wallet-keys.ts';
import { requestedAgent } from './wants.ts';

const v1 = sharedJson('protocol/vectors-v1.json');
const v2 = sharedJson('protocol/vectors-v2.json');
const NO_RANDOMNESS = new Uint8Array(32);
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const bytesOf = (text) => Buffer.from(text, 'hex');

function receiptDigestOf(
  lane,
  [, jobHash, id, amount, , buyer, seller, integrity, kind, , creqHash],
) {
  return receiptDigest({ lane, id, amount, buyer }, { jobHash, seller, integrity, kind, creqHash });
}

function tupleDigestOf([, id, seller, owner, cloneUrl, baseOid, repo, branch, commit]) {
  return contributionDigest(id, seller, { owner, cloneUrl, baseOid }, { repo, branch, commit });
}

function signed(digestOf) {
  return ({ secret, fields }, { json }) => {
    const digest = digestOf(fields);
    const sig = createSigner(bytesOf(secret)).signDigest(digest, NO_RANDOMNESS);
    return { json, sha256: hex(digest), sig };
  };
}

const sentinelOf = ([jobHash, mode, files, bytes]) =>
  writeSentinel({ jobHash, mode, files, bytes });
const jobHashOf = ({ job, task, amount }) =>
  jobHash({ lane: 'v1', id: job, amount, brief: { task } });
const verdict = ({ ok }) => (ok ? 'read' : 'refused');
const edited = (event, change) => setting(Object.entries(change)[0])(event);

// By the start of each vector's id: how this build arrives at its expected value.
const ANSWERS = {
  'sha256-text': sha256Hex,
  'agent-param': (name) => requestedAgent(name) ?? null,
  'offer-old': (change) => verdict(readOffer(edited(postOffer('v1').event, change))),
  'result-short-commit': (change) => {
    const { job, result } = tradeOn('v1');
    return verdict(readTradeEvent(edited(result.event, change), job));
  },
  'offer-tags': ({ seller, ...terms }) =>
    buildOffer(buyer, { lane: 'v1', target: seller, ...terms }).draft,
  'award-tags': ({ offer, claim, buyer, seller }) =>
    buildAward({ lane: 'v1', id: offer, buyer }, { id: claim, seller }).draft,
  'reject-content-cap': (text) => ({
    chars: rejectText(text).length,
    contains_newline: rejectText(text).includes('\n'),
  }),
  'reject-codes': () => REJECT_CODES,
  'commit-message': commitMessage,
  'sentinel-bytes': sentinelOf,
  'sentinel-': ({ rendered_from, content = sentinelOf(rendered_from), job_hash }) =>
    sentinelMatches(Buffer.from(content), job_hash),
  'repo-url': (url) => (isAllowedRepoUrl(url) ? 'allowed' : 'refused'),
  'is-relay-git': isRelayGit,
  'mint-host': mintHost,
  'nip98-token': (url) => {
    const header = signHttpAuth(signerOf(1), { url, method: 'POST', now: 1 });
    const { kind } = JSON.parse(atob(header.slice(6)));
    const { url: u, method } = valueOf(readHttpAuth(header));
    return { header_prefix: header.slice(0, 6), base64: 'standard', kind, u, method };
  },
  'preimage-digest': (_, { json }) => ({
    json,
    sha256: hex(receiptDigestOf('v1', JSON.parse(json))),
  }),
  'tuple-digest': (_, { json }) => ({ json, sha256: hex(tupleDigestOf(JSON.parse(json))) }),
  'seller-signature': signed((fields) => receiptDigestOf('v1', fields)),
  'contribution-signature': signed(tupleDigestOf),
  'attestation-bytes': ({ job_hash, raw_tree, env_kind, env_ref, ...rest }) => {
    const fields = { jobHash: job_hash, rawTree: raw_tree, envKind: env_kind, envRef: env_ref };
    return writeAttestation(valueOf(readAttestation(writeAttestation({ ...fields, ...rest }))));
  },
  'p2pk-odd-key': (secret) => {
    const { pubkey } = createSigner(bytesOf(secret));
    return { pubkey, lock: `02${pubkey}`, signing_secret: p2pkSecret(bytesOf(secret)) };
  },
  'wallet-seed': (secret) => hex(walletSeed(bytesOf(secret))),
  'default-remote': (pubkey) => defaultRemote(gitBaseOf('wss://relay.maxplayer.ai'), pubkey),
  'job-hash': jobHashOf,
  'creq-and-hash': ({ i, a, m }) => {
    const creq = writeCreq({ id: i, amount: a }, signerOf(1).pubkey, m);
    return { creq, creq_hash: sha256Hex(creq) };
  },
  'delivery-commit': (input, { tree }) => {
    const { name, email } = commitIdentity(input.seller);
    const who = `${name} <${email}> ${input.award_time} +0000`;
    const object = `tree ${tree}\nauthor ${who}\ncommitter ${who}\n\n${commitMessage(input.task)}`;
    const stored = `commit ${Buffer.byteLength(object)}\0${object}`;
    return {
      branch: valueOf(destinationOf({ lane: 'v1', id: input.job }, { remote: REMOTE })).branch,
      sentinel: sentinelOf([jobHashOf(input), 'from-scratch', 1, 6]),
      tree,
      commit_object: object,
      commit: createHash('sha1').update(stored).digest('hex'),
    };
  },
};

const RULES = {
  'reject-content-cap': '[6.6 reject-text accepts] ',
  'reject-codes': '[10 eight-codes accepts] ',
  'sentinel-bytes': '[8.2 sentinel-bytes accepts] ',
  'attestation-bytes': '[9.2 attestation-bytes accepts] ',
};

describe.skipIf(!v1)('wire v1', () => {
  const vector = (wanted) => v1.vectors.find(({ id }) => id === wanted);
  const answerFor = ({ id }) => Object.keys(ANSWERS).find((start) => id.startsWith(start));

  const groups = Object.keys(ANSWERS).map((start) => [RULES[start] ?? '', start]);

  test.each(groups)('%sthe vectors %s are reproduced', (_, start) => {
    for (const { input, expected } of v1.vectors.filter((each) => answerFor(each) === start)) {
      expect(ANSWERS[start](input, expected)).toEqual(expected);
    }
  });

  test("a claim has upstream's rows, in upstream's order", () => {
    const { input, expected } = vector('claim-tags');
    const offer = { lane: 'v1', id: input.offer, buyer: input.buyer, amount: 1 };
    const party = { signer: signerOf(2) };
    const { draft, creq } = buildClaim(party, offer, {
      mints: [MINT],
      agent: {},
      capabilities: [],
    });
    const named = JSON.stringify(draft).replace(creq, input.creq);
    expect(JSON.parse(named.replace(party.signer.pubkey, input.seller))).toEqual(expected);
  });

  test("the Cashu library's payment request is read", () => {
    const { input, expected } = vector('creq-decode');
    const offer = { lane: 'v1', id: expected.i, amount: expected.a };
    expect(mintsRequested(input, offer, '')).toEqual(expected.m);
  });
});

describe.skipIf(!v2)('wire v2', () => {
  const data = v2?.sets.find(({ name }) => name === 'private-content-v2').data;

  test("[V2.10 upstream-envelope accepts] upstream's envelope gives its body and commitment", () => {
    const { body, commitment } = valueOf(readEnvelope(data.envelope));
    expect([JSON.stringify(body), commitment]).toEqual([data.body, data.commitment]);
  });

  test('[V2.10 upstream-envelope refuses] another nonce does not give that commitment', () => {
    const { commitment } = valueOf(readEnvelope(data.envelope.replace('"44', '"45')));
    expect(commitment).not.toBe(data.commitment);
  });

  test("[V2.13 upstream-digests accepts] upstream's job hash, digests and signatures", () => {
    expect(jobHash({ lane: 'v2-public', id: data.offer_id })).toBe(data.job_hash);
    const signer = createSigner(bytesOf('3'.padStart(64, '0')));
    expect(data.receipts).toHaveLength(4);
    for (const { preimage, digest, signature } of data.receipts) {
      const ours = receiptDigestOf('v2-public', JSON.parse(preimage));
      expect([hex(ours), signer.signDigest(ours, NO_RANDOMNESS)]).toEqual([digest, signature]);
    }
  });

  test('[V2.13 upstream-digests refuses] the v1 domain gives none of them', () => {
    for (const { preimage, digest } of data.receipts) {
      expect(hex(receiptDigestOf('v1', JSON.parse(preimage)))).not.toBe(digest);
    }
  });
});
