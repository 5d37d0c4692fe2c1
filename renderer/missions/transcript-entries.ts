import type { TranscriptEntry } from '../../preload/contract.ts';

// A text that grew without end would be laid out again, whole, for every word that arrives.
const LONGEST_BLOCK = 20_000;

/** Joins neighbouring texts of one kind, and folds each tool call's updates into one entry. */
export function withEntries(
  known: TranscriptEntry[],
  arrived: TranscriptEntry[],
): TranscriptEntry[] {
  const entries = [...known];
  for (const entry of arrived) {
    if (entry.kind === 'tool') addToolCall(entries, entry);
    else addText(entries, entry);
  }
  return entries;
}

type ToolCall = Extract<TranscriptEntry, { kind: 'tool' }>;

function addToolCall(entries: TranscriptEntry[], update: ToolCall): void {
  // Each prompt starts a new session, which may use the same ids again.
  const at = entries.findLastIndex(
    (entry) => entry.kind === 'prompt' || (entry.kind === 'tool' && entry.callId === update.callId),
  );
  const call = entries[at];
  if (call?.kind === 'tool') entries[at] = { ...call, ...update };
  else entries.push(update);
}

function addText(entries: TranscriptEntry[], entry: Exclude<TranscriptEntry, ToolCall>): void {
  const last = entries.at(-1);
  const streamed = entry.kind !== 'note';
  if (streamed && last?.kind === entry.kind && last.text.length < LONGEST_BLOCK) {
    entries[entries.length - 1] = { kind: entry.kind, text: last.text + entry.text };
  } else entries.push(entry);
}
