import type { Usage } from '../protocol/job.ts';

const SUMMED = [
  'inputTokens',
  'outputTokens',
  'reasoningTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'costUsd',
] as const;

export const NO_USAGE: Usage = { wallTimeMs: 0 };

/** A figure that neither turn reported stays absent: it is unknown, and not zero. */
export function addUsage(before: Usage, turn: Usage): Usage {
  const sum: Usage = { ...before, wallTimeMs: before.wallTimeMs + turn.wallTimeMs };
  if (turn.model) sum.model = turn.model;
  for (const name of SUMMED) {
    if (turn[name] !== undefined) sum[name] = (before[name] ?? 0) + turn[name];
  }
  return sum;
}

/** Reasoning tokens are already among the output tokens. */
export function totalTokens(usage = NO_USAGE): number {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  return inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens;
}
