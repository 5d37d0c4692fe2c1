import { JSONInt, Mint, type RequestFn } from '@cashu/cashu-ts';
import * as z from 'zod/mini';
import { sleep } from '../platform/clock.ts';
import { backoffMs } from '../platform/retry.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { mintHost } from '../protocol/mints.ts';
import { type JsonRequest, type Reach, requestJson } from '../platform/request-json.ts';

const LARGEST_ANSWER_BYTES = 4 * 1024 * 1024;
const STATES_PER_REQUEST = 100;
const TRIES_WHEN_BUSY = 4;
/** NUT-21 and NUT-22. */
const SIGN_IN_CODES = [30001, 31001];

const refusalSchema = z.object({
  code: z._default(z.number(), 0),
  detail: z.optional(z.unknown()),
});

export type ProofState = 'UNSPENT' | 'PENDING' | 'SPENT';

/** The mint itself answered no. After any other error, what it did is unknown. */
export class Refusal extends Problem {
  readonly mintCode: number;

  constructor(host: string, { code, detail }: z.infer<typeof refusalSchema>) {
    const why = typeof detail === 'string' ? oneLine(detail, 200) : `error ${code}`;
    super('mint_refused', `The mint at ${host} refused: ${why.replace(/\.?$/, '.')}`);
    this.mintCode = code;
  }
}

export function signInNeeded(host: string): Problem {
  return new Problem('mint_unfit', `The mint at ${host} needs a sign-in, which Boxseat lacks.`, {
    fix: 'Choose another mint.',
  });
}

/** Waits out a passing refusal. After a 503, only what changes nothing is safe to ask again. */
async function patientRequest(url: URL, request: JsonRequest) {
  const changesNothing = !request.body || /\/(checkstate|restore)$/.test(url.pathname);
  for (let tries = 1; ; tries++) {
    const answer = await requestJson(url, request);
    const mayPass = answer.status === 429 || (answer.status === 503 && changesNothing);
    if (!mayPass || tries === TRIES_WHEN_BUSY) return answer;
    await sleep(request.clock, backoffMs(tries), request.signal);
  }
}

/** cashu-ts's client for one mint, over our bounded transport, with errors that explain. */
export class MintApi {
  readonly host: string;
  readonly #client: Mint;

  constructor(url: string, reach: Reach) {
    this.host = oneLine(mintHost(url), 100);
    const parsed = URL.parse(url);
    if (!parsed?.protocol.startsWith('http') || parsed.search || parsed.hash || parsed.username) {
      throw new Problem('address_refused', `${this.host} is not a plain https address.`);
    }
    const customRequest = (async ({ endpoint, requestBody }) => {
      const body = requestBody && JSONInt.stringify(requestBody);
      const options = { ...reach, body, largestBytes: LARGEST_ANSWER_BYTES };
      const { status, json } = await patientRequest(new URL(endpoint), options);
      if (status === 200) return json;
      if (status === 429)
        throw new Problem('mint_busy', `The mint at ${this.host} asks us to slow down.`);
      if (status === 401) throw signInNeeded(this.host);
      const { data } = refusalSchema.safeParse(json);
      const refused = status >= 400 && status < 500 && status !== 408;
      if (refused && SIGN_IN_CODES.includes(data?.code ?? 0)) throw signInNeeded(this.host);
      if (refused && (data?.code || data?.detail)) throw new Refusal(this.host, data);
      throw new Error(`it answered with HTTP ${status}`);
    }) as RequestFn;
    this.#client = new Mint(url, { customRequest });
  }

  async ask<Answer>(question: (client: Mint) => Promise<Answer>): Promise<Answer> {
    try {
      return await question(this.#client);
    } catch (error) {
      if (error instanceof Problem) throw error;
      const cause = oneLine(messageOf(error)) || (error as NodeJS.ErrnoException).code;
      throw new Problem('mint_unreachable', `No usable answer from ${this.host}: ${cause}.`, {
        fix: "Check the connection and the mint's address.",
        cause: error,
      });
    }
  }

  /** NUT-07, in the order asked. A proof that the mint leaves out is an error. */
  states(ys: string[]): Promise<ProofState[]> {
    return this.ask(async (client) => {
      const stateByY = new Map<string, ProofState>();
      for (let start = 0; start < ys.length; start += STATES_PER_REQUEST) {
        const { states } = await client.check({ Ys: ys.slice(start, start + STATES_PER_REQUEST) });
        for (const { Y, state } of states) stateByY.set(Y, state);
      }
      return ys.map((y) => {
        const state = stateByY.get(y);
        if (state === 'UNSPENT' || state === 'PENDING' || state === 'SPENT') return state;
        throw new Error('it did not give the state of every proof');
      });
    });
  }
}
