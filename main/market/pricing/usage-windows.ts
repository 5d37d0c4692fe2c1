// A subscription's allowance, as its provider reports it in the headers of each reply.
import { sum } from './money.ts';

export interface UsageWindow {
  name: string;
  /** From 0 to 1. */
  used: number;
  resetsAt: number;
}

export interface WatchedWindow extends UsageWindow {
  /** How full it was at the first and the latest call of each recent job, oldest job first. */
  jobs: { id: string; from: number; to: number }[];
}

type Headers = Record<string, string>;

const HOUR_MS = 3_600_000;
const JOBS_WATCHED = 10;
/** What a job is taken to use until one has been seen to use anything. */
const FIRST_JOB_SHARE = 0.05;

const numberIn = (text = '') => (text.trim() === '' ? NaN : Number(text));
/** Unix seconds, or a date in words. */
const timeIn = (text = '') => numberIn(text) * 1000 || Date.parse(text);

function anthropicWindow(headers: Headers, now: number, span: string, hours: number): UsageWindow {
  const header = (part: string) => headers[`anthropic-ratelimit-unified-${span}-${part}`];
  return {
    name: spanName(hours),
    used: numberIn(header('utilization')),
    resetsAt: timeIn(header('reset')) || now + hours * HOUR_MS,
  };
}

function codexWindow(headers: Headers, now: number, rank: string, usualHours: number): UsageWindow {
  const header = (part: string) => headers[`x-codex-${rank}-${part}`];
  const hours = numberIn(header('window-minutes')) / 60 || usualHours;
  const waitMs = numberIn(header('reset-after-seconds')) * 1000 || hours * HOUR_MS;
  return {
    name: spanName(hours),
    used: numberIn(header('used-percent')) / 100,
    resetsAt: timeIn(header('reset-at')) || now + waitMs,
  };
}

function spanName(hours: number): string {
  return hours < 48 ? `${Math.round(hours)}-hour` : `${Math.round(hours / 24)}-day`;
}

export function readWindows(headers: Headers, now: number): UsageWindow[] {
  return [
    anthropicWindow(headers, now, '5h', 5),
    anthropicWindow(headers, now, '7d', 168),
    codexWindow(headers, now, 'primary', 5),
    codexWindow(headers, now, 'secondary', 168),
  ].filter(({ used, resetsAt }) => used >= 0 && Number.isFinite(used + resetsAt));
}

/** Past its allowance, a subscription may go on at the metered price. */
export function isOverage(headers: Headers): boolean {
  return headers['anthropic-ratelimit-unified-overage-in-use'] === 'true';
}

/** `jobId` is absent for a call that says nothing of a sold job's size, such as a probe. */
export function watch(before: WatchedWindow[], seen: UsageWindow[], jobId?: string) {
  return seen.map((window): WatchedWindow => {
    const jobs = before.find(({ name }) => name === window.name)?.jobs ?? [];
    if (jobId === undefined) return { ...window, jobs };
    const from = Math.min(jobs.find(({ id }) => id === jobId)?.from ?? Infinity, window.used);
    const others = jobs.filter(({ id }) => id !== jobId).slice(1 - JOBS_WATCHED);
    return { ...window, jobs: [...others, { id: jobId, from, to: window.used }] };
  });
}

/** The window whose reserve one more job, beside those under way, would be likely to touch. */
export function windowAtReserve(
  windows: WatchedWindow[],
  { reserve, jobsUnderWay, now }: { reserve: number; jobsUnderWay: number; now: number },
): UsageWindow | undefined {
  return windows.find(({ used, resetsAt, jobs }) => {
    const perJob = sum(jobs, ({ from, to }) => to - from) / jobs.length || FIRST_JOB_SHARE;
    // A fresh window always takes one job, or a single large one would close the seat for good.
    if (resetsAt <= now) return jobsUnderWay > 0 && perJob * (jobsUnderWay + 1) > 1 - reserve;
    return used + perJob * (jobsUnderWay + 1) > 1 - reserve;
  });
}
