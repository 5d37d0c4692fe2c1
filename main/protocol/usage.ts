import { isPrivate, type Lane, type Usage } from './job.ts';
import { optionalRow, type Row } from './rows.ts';
import type { Tags } from './tags.ts';

const HARNESSES = new Map<string | undefined, [id: string, transport: string]>([
  ['claude', ['claude-agent-acp', 'side-channel']],
  ['codex', ['codex-acp-ng', 'acp-native']],
  ['cursor', ['cursor-agent', 'side-channel']],
]);
const PRIVATE_TOKENS = ['input', 'output', 'total'];

/** An agent reports its own figures, and one bad number would void a private result. */
function whole(figure: number | undefined): number | undefined {
  const rounded = Math.round(figure ?? NaN);
  return Number.isSafeInteger(rounded) && rounded >= 0 ? rounded : undefined;
}

function tokenCounts(usage: Usage): [qualifier: string, count: number | undefined][] {
  const [input, output] = [whole(usage.inputTokens), whole(usage.outputTokens)];
  const reasoning = whole(usage.reasoningTokens);
  return Object.entries({
    total: whole((input ?? NaN) + (output ?? NaN) + (reasoning ?? 0)),
    input,
    output,
    reasoning,
    cache_read: whole(usage.cacheReadTokens),
    cache_write: whole(usage.cacheWriteTokens),
  });
}

/** Marked as the seller's own word (§6.4). A private job shows only time and tokens (V2.12). */
export function usageRows(lane: Lane, usage: Usage, agentName: string | undefined): Row[] {
  const figures = [
    ['metadata_trust', 'seller-claimed'],
    ['wall_time', String(whole(usage.wallTimeMs) ?? 0), 'ms'],
    ...tokenCounts(usage)
      .filter(([qualifier]) => !isPrivate(lane) || PRIVATE_TOKENS.includes(qualifier))
      .flatMap(([qualifier, count]) => optionalRow('tokens', count, qualifier)),
  ];
  if (isPrivate(lane)) return figures;
  const [harness, transport] = HARNESSES.get(agentName) ?? [agentName ?? 'agent', 'side-channel'];
  const cost = whole(usage.costUsd) === undefined ? undefined : usage.costUsd?.toFixed(6);
  return [
    ['harness', harness],
    ['usage_transport', transport],
    ...figures,
    ...optionalRow('model', usage.model),
    ...optionalRow('cost', cost, 'usd', 'harness-reported-usd'),
  ];
}

export function checkPrivateUsage(tags: Tags): void {
  if (!tags.isPrivate) return;
  const units: [key: string, unit: string][] = [
    ['wall_time', 'ms'],
    ...PRIVATE_TOKENS.map((qualifier): [string, string] => [`tokens ${qualifier}`, qualifier]),
  ];
  const given = units.filter(([key]) => tags.has(key));
  for (const [key, unit] of given) tags.number(key, unit);
  if (given.length > 0) tags.expect('metadata_trust', 'seller-claimed');
}
