import type {
  Admission,
  CallEnd,
  CallStart,
  CallTokens,
  ModelMeter,
} from '../../agents/model-meter.ts';
import type { Config } from '../../home/config/config.ts';
import type { Store } from '../../home/store/store.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Log } from '../../platform/log.ts';
import { messageOf, type Reason, reasonOf } from '../../platform/problem.ts';
import { retry } from '../../platform/retry.ts';
import { dollars } from '../../platform/text.ts';
import type { AgentBills } from './billing.ts';
import { guardedUsd, type ModelCalls, PROBE_PREFIX } from './model-calls.ts';
import { sum } from './money.ts';
import { loadPriceTable, type PriceOf } from './price-table.ts';
import { isOverage } from './usage-windows.ts';

const NO_TOKENS: CallTokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const BYTES_PER_TOKEN = 4;
const LONGEST_REPLY_TOKENS = 128_000;
const NEAR_CAP_SHARE = 0.75;
const NEAR_CAP_CALLS = 3;
// On a full disk: for about one minute, and about eight.
const TRIES_OF_A_CALL = 8;
const TRIES_OF_A_REPORT = 15;
const FINISH_NOW =
  'This job has nearly used up its budget, and will be stopped within a few more steps. Start nothing new: finish now if you can.';

interface Parts {
  store: Store;
  clock: Clock;
  log: Log;
  config: () => Config;
  calls: ModelCalls;
  bills: AgentBills;
  /** The most that a mission may cost, if it has a limit. */
  capOf: (missionId: string) => number | undefined;
}

interface CallUnderWay {
  jobId: string;
  mostUsd: number;
  ended: Promise<void>;
}

/** Prices and stores each model call, and holds a job to its cap. */
export function createMeter({ store, clock, log, config, calls, bills, capOf }: Parts): ModelMeter {
  const underWay = new Set<CallUnderWay>();

  function admit(call: CallStart, priceOf: PriceOf, notice: string | undefined): Admission {
    const { jobId, agentId, baseUrl, requestBytes } = call;
    const listed = (tokens: CallTokens, model = call.model) => {
      const own = config().pricing.models;
      const priceAs = (name?: string) =>
        priceOf({ model: name, baseUrl, at: clock.now(), tokens }, own);
      return priceAs(model) ?? priceAs(call.model);
    };
    const isMetered = () => bills.billingOf(agentId) === 'metered';
    const prompt = Math.ceil(requestBytes / BYTES_PER_TOKEN);
    const cacheRead = Math.min(prompt, calls.cachedBy(jobId));
    const sent = { ...NO_TOKENS, input: prompt - cacheRead, cacheRead };
    const costUsd = isMetered() ? listed(sent) : 0;
    const id = calls.save({ ...call, at: clock.now(), basis: 'open', tokens: sent, costUsd });

    const largest = { ...NO_TOKENS, input: requestBytes, output: LONGEST_REPLY_TOKENS };
    const mostUsd = isMetered() ? guardedUsd(listed(largest), largest) : 0;
    let announceEnd = () => {};
    const entry = { jobId, mostUsd, ended: new Promise<void>((done) => (announceEnd = done)) };
    underWay.add(entry);

    function finish(end: CallEnd): void {
      const { model = call.model, status = 0, replyHeaders } = end;
      const used = end.input + end.output + end.cacheRead + end.cacheWrite > 0;
      const soldJob = jobId.startsWith(PROBE_PREFIX) ? undefined : jobId;
      bills.readReply(agentId, replyHeaders, used && status === 200, soldJob);
      if (!used) return calls.remove(id);
      const paid = isMetered() || isOverage(replyHeaders) ? listed(end, model) : 0;
      const basis = end.estimated ? 'estimated' : 'counted';
      calls.save({ jobId, agentId, at: clock.now(), model, basis, tokens: end, costUsd: paid }, id);
    }

    return {
      notice,
      record(end) {
        underWay.delete(entry);
        announceEnd();
        try {
          store.transaction(() => finish(end));
        } catch (error) {
          log.warn(`A model call will be counted by its size alone: ${messageOf(error)}`);
        }
      },
    };
  }

  async function begin(call: CallStart): Promise<Admission> {
    const priceOf = await loadPriceTable();
    for (;;) {
      const capUsd = capOf(call.jobId);
      if (capUsd === undefined) return admit(call, priceOf, undefined);
      const { totalUsd, lastUsd } = calls.spentBy(call.jobId);
      if (totalUsd >= capUsd) return { refusal: capReached(totalUsd, capUsd) };
      // A call starts only if those under way cannot reach the cap, so one call at most passes it.
      const others = [...underWay].filter(({ jobId }) => jobId === call.jobId);
      if (totalUsd + sum(others, ({ mostUsd }) => mostUsd) < capUsd) {
        const near =
          totalUsd >= capUsd * NEAR_CAP_SHARE || totalUsd + lastUsd * NEAR_CAP_CALLS >= capUsd;
        return admit(call, priceOf, near ? FINISH_NOW : undefined);
      }
      await Promise.race(others.map(({ ended }) => ended));
    }
  }

  function despiteFullDisk<T>(mostTries: number, action: () => Promise<T>): Promise<T> {
    const shouldRetry = (error: unknown, failures: number) =>
      reasonOf(error).code === 'disk_unwritable' && failures < mostTries;
    return retry(action, { clock, shouldRetry });
  }

  return {
    begin: (call) => despiteFullDisk(TRIES_OF_A_CALL, () => begin(call)),

    async reported({ jobId, agentId, model, tokens, costUsd }) {
      const at = clock.now();
      const listed = async () =>
        tokens && model
          ? (await loadPriceTable())({ model, at, tokens }, config().pricing.models)
          : undefined;
      const paid = bills.billingOf(agentId) === 'metered' ? (costUsd ?? (await listed())) : 0;
      const used = tokens ?? NO_TOKENS;
      const save = async () =>
        calls.save({ jobId, agentId, at, model, basis: 'reported', tokens: used, costUsd: paid });
      // Only the first try holds up the turn: a full disk must not fail work that is finished.
      despiteFullDisk(TRIES_OF_A_REPORT, save).catch((error: unknown) =>
        log.warn(`The cost of a turn was not recorded: ${messageOf(error)}`),
      );
    },
  };
}

/** The buyer reads the sentence, so the seat's own figures are in the fix. */
function capReached(spentUsd: number, capUsd: number): Reason<'cost_cap'> {
  return {
    code: 'cost_cap',
    sentence: "The job reached this seller's spending limit for its price before it was finished.",
    fix: `It was counted at ${dollars(spentUsd)}, against a cap of ${dollars(capUsd)}. Raise stop_loss or your price to let such jobs finish.`,
  };
}
