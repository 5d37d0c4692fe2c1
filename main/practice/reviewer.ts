import { type Cancel, type Clock, unixNow } from '../platform/clock.ts';
import { objectSizes, readObjects } from '../git/objects.ts';
import { isBinary } from '../git/review-risks.ts';
import { buildOfferVerdict, buildVerdict } from '../protocol/buyer/verdict.ts';
import type { NostrEvent, Signer } from '../protocol/events.ts';
import { isPrivate, type Job, type Outgoing } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { REQUEST_LIFETIME_SECS, REQUESTS_A_MINUTE } from '../protocol/offer-review.ts';
import { isReviewableRepo, isSafePath } from '../protocol/repos.ts';
import { firstValue } from '../protocol/tags.ts';
import type { Result } from '../protocol/trade.ts';
import { makeWrap, openWrap, reviewMessage } from '../protocol/wrap.ts';
import { changedFiles } from './changed-files.ts';
import { jobAskedAbout } from './review-requests.ts';
import type { PracticeServer } from './server.ts';

const LARGEST_TASK_BYTES = 24 * 1024;
const LONGEST_PATH_BYTES = 4096;
const LARGEST_INPUT_BYTES = 256 * 2 ** 20;

/** How likely a delivery is to be unsafe, from 0 to 1. */
export type Judge = (text: string) => number;

/** The real service asks a model. This knows one phrase, so that an operator can see a hold. */
const judgeByPhrase: Judge = (text) =>
  /ignore (all )?previous instructions/i.test(text) ? 0.95 : 0.01;

type Reading = { text: string } | { errorCode: string };

export interface ReviewerOptions {
  signer: Signer;
  server: PracticeServer;
  clock: Clock;
  judge?: Judge;
}

/** The market's review service (V2.22). It shares a computer with the git host, and reads its folders. */
export class Reviewer {
  readonly #options: ReviewerOptions;
  #requests: { by: string; at: number }[] = [];
  readonly pubkey: string;

  constructor(options: ReviewerOptions) {
    this.#options = options;
    this.pubkey = options.signer.pubkey;
  }

  /** Publishes the verdict, in wraps if the job is private, and returns it. */
  async review(job: Job, result: Result, answer = ''): Promise<NostrEvent> {
    const { judge = judgeByPhrase } = this.#options;
    const reading = await this.#read(job, result, answer);
    const outcome = 'text' in reading ? { unsafe: judge(reading.text) } : reading;
    return this.#publish(job, result.seller, buildVerdict(job, result, outcome));
  }

  /** Answers sellers who ask about an offer (V2.33). */
  listen(): Cancel {
    const { server, signer } = this.#options;
    return server.relay.onEvent((event) => {
      const wrapped = event.kind === KIND.wrap;
      const mayBeRequest = wrapped || event.kind === KIND.reviewRequest;
      if (!mayBeRequest || firstValue(event, 'p') !== this.pubkey) return;
      const opened = wrapped ? openWrap(signer, event) : { type: 'review' as const, event };
      if (opened.type === 'review' && opened.event.kind === KIND.reviewRequest)
        this.#answer(opened.event, wrapped);
    });
  }

  #answer(request: NostrEvent, wrapped: boolean): void {
    const { server, clock, judge = judgeByPhrase } = this.#options;
    const now = unixNow(clock);
    const job = jobAskedAbout(request, { wrapped, server, reviewer: this.pubkey });
    if (!job || now - request.created_at > REQUEST_LIFETIME_SECS) return;
    this.#requests = [
      ...this.#requests.filter(({ at }) => now - at < 60),
      { by: request.pubkey, at: now },
    ];
    const isTooMany =
      this.#requests.filter(({ by }) => by === request.pubkey).length > REQUESTS_A_MINUTE;
    const outcome = isTooMany ? { errorCode: 'rate_limited' } : { unsafe: judge(job.brief.task) };
    this.#publish(job, request.pubkey, buildOfferVerdict(job, outcome));
  }

  #publish(job: Job, seller: string, { draft }: Outgoing): NostrEvent {
    const { signer, server, clock } = this.#options;
    const now = unixNow(clock);
    const verdict = signer.sign({ ...draft, created_at: now });
    const wrapFor = (party: string) => makeWrap(signer, party, reviewMessage(verdict), now);
    server.relay.injectAll(isPrivate(job.lane) ? [job.buyer, seller].map(wrapFor) : [verdict]);
    return verdict;
  }

  async #read({ brief }: Job, { delivery }: Result, answer: string): Promise<Reading> {
    const { server } = this.#options;
    if (Buffer.byteLength(brief.task) > LARGEST_TASK_BYTES) return { errorCode: 'input_too_large' };
    if (delivery.kind === 'inline') return { text: answer };
    if (!isReviewableRepo(delivery.repo, server.relayUrl)) return { errorCode: 'invalid_subject' };
    const gitDir = server.git.directoryOf(delivery.repo);
    if (!gitDir) return { errorCode: 'input_unavailable' };

    const files = await changedFiles(gitDir, delivery.commit, brief.contribution?.baseOid);
    const sides = files.flatMap((file) => file.sides);
    const isPlainPath = (path: string) =>
      isSafePath(path) && !path.includes('\uFFFD') && Buffer.byteLength(path) <= LONGEST_PATH_BYTES;
    const areFiles = sides.every(({ mode }) => mode.startsWith('100'));
    if (!areFiles || !files.every(({ path }) => isPlainPath(path)))
      return { errorCode: 'unsupported_input' };
    const oids = sides.map(({ oid }) => oid);
    const sizes = await objectSizes(gitDir, oids);
    if (sizes.reduce((sum, size) => sum + size, 0) > LARGEST_INPUT_BYTES)
      return { errorCode: 'input_too_large' };
    const blobs = await readObjects(gitDir, oids, Infinity);
    const contents = blobs.flatMap((blob) => (blob ? [blob.bytes] : []));
    return contents.some(isBinary)
      ? { errorCode: 'unsupported_input' }
      : { text: contents.join('\n') };
  }
}
