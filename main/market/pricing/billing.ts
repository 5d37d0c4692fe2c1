import type { Billing } from '../../api/views/pricing-config.ts';
import type { AgentBillingView } from '../../api/views/profit.ts';
import type { Config } from '../../home/config/config.ts';
import type { Store } from '../../home/store/store.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Reason } from '../../platform/problem.ts';
import { dayOf, daysBetween, midnight, startOfDay } from './days.ts';
import { percent } from './money.ts';
import { readWindows, watch, type WatchedWindow, windowAtReserve } from './usage-windows.ts';

const DAYS_IN_A_MONTH = 365.25 / 12;
const LOCAL_PROVIDERS = ['ollama', 'llama-cpp'];
const BOOKED = 'pricing.subscriptions';
const windowsFact = (agentId: string) => `pricing.windows ${agentId}`;

interface Booked {
  day: string;
  monthlyUsd: Record<string, number>;
}

interface Parts {
  store: Store;
  clock: Clock;
  config: () => Config;
}

export type AgentBills = ReturnType<typeof createAgentBills>;

/** How each agent is paid for, and how much of its subscription is left. */
export function createAgentBills({ store, clock, config }: Parts) {
  const settingsOf = (agentId: string) => config().agents[agentId];
  const windowsOf = (agentId: string) => store.fact<WatchedWindow[]>(windowsFact(agentId)) ?? [];

  function billingOf(agentId: string): Billing {
    const { billing, monthly_usd, provider = '' } = settingsOf(agentId) ?? {};
    if (billing) return billing;
    if (LOCAL_PROVIDERS.includes(provider)) return 'free';
    return monthly_usd || windowsOf(agentId).length > 0 ? 'subscription' : 'metered';
  }

  function reserveReached(agentId: string): Reason<'usage_reserve'> | undefined {
    const reserve = (settingsOf(agentId)?.reserve_percent ?? 0) / 100;
    if (reserve === 0 || billingOf(agentId) !== 'subscription') return undefined;
    const sql = `SELECT count(*) AS n FROM turns WHERE state IN ('claimed', 'awarded') AND agent_id = ?`;
    const jobsUnderWay = store.get<{ n: number }>(sql, agentId)?.n ?? 0;
    const window = windowAtReserve(windowsOf(agentId), { reserve, jobsUnderWay, now: clock.now() });
    if (!window) return undefined;
    const resets = new Date(window.resetsAt).toLocaleString('en-US', {
      weekday: 'long',
      hour: 'numeric',
      minute: '2-digit',
    });
    return {
      code: 'usage_reserve',
      sentence: `The agent "${agentId}" has used ${percent(window.used)} of its ${window.name} allowance, and another job could take from the ${percent(reserve)} that you keep for yourself.`,
      fix: `Wait for the allowance to renew (${resets}), or lower reserve_percent.`,
    };
  }

  return {
    billingOf,
    reserveReached,

    /** A good reply with no windows means that the agent no longer runs on a subscription. */
    readReply(agentId: string, headers: Record<string, string>, ok: boolean, jobId?: string) {
      const [before, seen] = [windowsOf(agentId), readWindows(headers, clock.now())];
      if (seen.length > 0) store.setFact(windowsFact(agentId), watch(before, seen, jobId));
      else if (ok && before.length > 0) store.setFact(windowsFact(agentId), undefined);
    },

    /** A subscription is paid for while the seat is off too, at the price that was last set. */
    bookSubscriptions(): void {
      const today = dayOf(clock.now());
      const monthlyUsd = Object.fromEntries(
        Object.entries(config().agents).flatMap(([id, { monthly_usd }]) =>
          monthly_usd && billingOf(id) === 'subscription' ? [[id, monthly_usd]] : [],
        ),
      );
      const last = store.fact<Booked>(BOOKED);
      const now = Object.keys(monthlyUsd).length > 0 ? { day: today, monthlyUsd } : undefined;
      if (JSON.stringify(last) === JSON.stringify(now)) return;
      const book = (day: string, prices: Booked['monthlyUsd']) => {
        const sql = 'INSERT OR REPLACE INTO subscription_days VALUES (?, ?, ?)';
        for (const [id, usd] of Object.entries(prices))
          store.run(sql, day, id, usd / DAYS_IN_A_MONTH);
      };
      store.transaction(() => {
        const missed = last && daysBetween(midnight(startOfDay(last.day), 1), clock.now());
        for (const day of missed ?? []) book(day, last?.monthlyUsd ?? {});
        store.run('DELETE FROM subscription_days WHERE day >= ?', today);
        book(today, monthlyUsd);
        store.setFact(BOOKED, now);
      });
    },

    view(agentId: string): AgentBillingView {
      const { monthly_usd: monthlyUsd, reserve_percent: reservePercent } =
        settingsOf(agentId) ?? {};
      const windows = windowsOf(agentId)
        .filter(({ resetsAt }) => resetsAt > clock.now())
        .map(({ name, used, resetsAt }) => ({ name, used, resetsAt }));
      const unreported = Boolean(reservePercent) && windowsOf(agentId).length === 0;
      const billing = billingOf(agentId);
      return { agentId, billing, monthlyUsd, reservePercent, windows, unreported };
    },
  };
}
