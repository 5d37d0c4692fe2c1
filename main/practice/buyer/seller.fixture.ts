import { testKey, testMarket } from '../../../e2e/support/practice.ts';
import { buildClaim } from '../../protocol/claim.ts';
import { destinationOf } from '../../protocol/destination.ts';
import { buildFeedback } from '../../protocol/feedback.ts';
import { jobHash } from '../../protocol/hashes.ts';
import { isPrivate } from '../../protocol/job.ts';
import { KIND } from '../../protocol/kinds.ts';
import { signHttpAuth } from '../../protocol/nip98.ts';
import { readOffer } from '../../protocol/offer.ts';
import { provisionRequest } from '../../protocol/provisioning.ts';
import { defaultRemote, repoIdOf } from '../../protocol/repos.ts';
import { buildResult } from '../../protocol/result.ts';
import { SENTINEL_PATH, writeSentinel } from '../../protocol/sentinel.ts';
import { bindTask } from '../../protocol/task.ts';
import { makeWrap, openWrap } from '../../protocol/wrap.ts';
import { commitFiles } from '../commit-files.ts';
import { gitClient, now } from '../git-host/git-client.fixture.ts';
import { expect } from 'vitest';

/** A seller whose every step the test takes, rightly or wrongly. */
export function sellerOn(market, offerId, key = testKey()) {
  const { server, reviewer, mint } = market;
  const { signer, pubkey } = key;
  const party = { signer, servicePubkey: reviewer.pubkey, gitBase: server.gitBase };
  const wrapped = (type) =>
    server.relay
      .events({ kinds: [KIND.wrap], '#p': [pubkey] })
      .map((wrap) => openWrap(signer, wrap))
      .filter((opened) => opened.type === type);
  const offer = readOffer(server.relay.events({ ids: [offerId] })[0]).value;
  const job = offer.brief
    ? offer
    : bindTask(offer, wrapped('content')[0].content, reviewer.pubkey).value;
  const remote = defaultRemote(server.gitBase, pubkey);
  server.git.announce(pubkey, repoIdOf(remote));
  const to = destinationOf(job, { remote, gitBase: server.gitBase }).value;
  const client = gitClient(key, to.url);
  const eventsOf = (kind) => server.relay.events({ kinds: [kind], '#e': [offerId] });
  const sign = ({ draft, envelope }, created_at = now()) => [
    ...(envelope?.recipients.map((each) => makeWrap(signer, each, envelope.text, now())) ?? []),
    signer.sign({ ...draft, created_at }),
  ];
  let claimed;

  const seller = {
    ...key,
    job,
    to,
    client,
    wrapped,
    eventsOf,
    sentinel: writeSentinel({ jobHash: jobHash(job), mode: 'from-scratch', files: 1, bytes: 1 }),
    /** Its wraps, then the claim. */
    signClaim(terms = {}, createdAt?) {
      const claim = buildClaim(party, job, {
        mints: [mint.url],
        agent: {},
        capabilities: [],
        ...terms,
      });
      const events = sign(claim, createdAt);
      claimed = { creq: claim.creq, event: events.at(-1) };
      return events;
    },
    async provision(changes = {}) {
      const { url, body } = provisionRequest(server.gitBase, job, {
        claim: claimed.event,
        award: eventsOf(KIND.award)[0],
      });
      const authorization = signHttpAuth(signer, {
        url,
        method: 'PUT',
        now: now(),
        body,
        singleUse: true,
        ...changes,
      });
      const headers = { authorization, 'content-type': 'application/json' };
      const send = () => fetch(url, { method: 'PUT', headers, body });
      return Object.assign(await send(), { again: send });
    },
    async win() {
      server.relay.injectAll(seller.signClaim());
      await expect.poll(() => eventsOf(KIND.award)).toHaveLength(1);
      if (isPrivate(job.lane)) await seller.provision();
    },
    /** The files and the sentinel, on the base unless `parent` says otherwise. */
    async commit(files, parent = job.brief.contribution?.baseOid) {
      const base =
        job.brief.contribution && server.git.directoryOf(job.brief.contribution.cloneUrl);
      if (base) await client.run(['fetch', base, 'main']);
      const all = Object.entries({ [SENTINEL_PATH]: seller.sentinel, ...files }).filter(
        ([, content]) => content !== null,
      );
      await client.run(['update-ref', '-d', 'refs/heads/local']);
      return commitFiles(
        client.gitDir,
        'refs/heads/local',
        Object.fromEntries(all),
        parent ?? undefined,
      );
    },
    push: (commit, ref = to.ref) => client.run(['push', '--force', to.url, `${commit}:${ref}`]),
    report(delivery, terms = {}) {
      const awardId = eventsOf(KIND.award)[0].id;
      server.relay.injectAll(
        sign(buildResult(party, job, { awardId, creq: claimed?.creq, delivery, ...terms })),
      );
    },
    reportCommit: (commit, terms?) =>
      seller.report({ kind: 'git', repo: to.url, branch: to.branch, commit }, terms),
    async deliver(files = { 'work.txt': 'Work.\n' }, parent?) {
      const commit = await seller.commit(files, parent);
      await seller.push(commit);
      seller.reportCommit(commit);
      return commit;
    },
    tell: (note) =>
      server.relay.injectAll(sign(buildFeedback(party, job, { text: 'Why.', ...note }))),
  };
  return seller;
}

/** `order` may be a function of the market. */
export async function posted(order = {}, options = {}) {
  const market = await testMarket(options);
  const key = testKey();
  const terms = typeof order === 'function' ? await order(market) : order;
  const target = terms.lane === 'v2-private-open' ? undefined : key.pubkey;
  const id = await market.buyer.post({ task: 'Do the work.', seller: target, ...terms });
  return {
    ...market,
    market,
    id,
    seller: sellerOn(market, id, key),
    purchase: () => market.buyer.purchase(id),
    outcome: () => market.buyer.outcome(id),
  };
}

export async function awarded(order?, options?) {
  const trade = await posted(order, options);
  await trade.seller.win();
  return trade;
}
