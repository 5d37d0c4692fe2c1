// How strong the evidence for a row is.
import type { DriftEvidence, DriftRow } from '../../api/views/drift.ts';
import { count } from '../../platform/text.ts';

const STRONGEST_FIRST = ['peer', 'vectors', 'reading'] as const;

/** By file, so that no title can claim it. Each tagged test there meets the reference or its bytes. */
const OUTSIDE_EVIDENCE: Record<string, DriftEvidence> = {
  'e2e/interop/reference-buyer.test.ts': 'peer',
  'main/protocol/captured-trade.test.ts': 'vectors',
  'main/protocol/vectors.test.ts': 'vectors',
};

const WORDS = {
  peer: 'a real peer',
  vectors: "upstream's vectors",
  reading: 'our own reading',
};

export function evidenceOfFile(file: string): DriftEvidence {
  return OUTSIDE_EVIDENCE[file] ?? 'reading';
}

export function strongest(items: { evidence: DriftEvidence }[]): DriftEvidence {
  const isThere = (kind: DriftEvidence) => items.some(({ evidence }) => evidence === kind);
  return STRONGEST_FIRST.find(isThere) ?? 'reading';
}

export function evidenceNotes({
  rules,
  buyersOnly,
}: Pick<DriftRow, 'rules' | 'buyersOnly'>): string[] {
  const shares = STRONGEST_FIRST.flatMap((kind) => {
    const resting = rules.filter(({ evidence }) => evidence === kind).length;
    if (resting === 0) return [];
    return resting === rules.length ? WORDS[kind] : `${WORDS[kind]} (${count(resting, 'rule')})`;
  });
  const notRerun = rules.flatMap(({ tests }) => tests).filter((test) => test.notRerun);
  const skipped = new Set(notRerun.map(({ file, title }) => `${file} ${title}`)).size;
  return [
    shares.length > 0 && `Rests on ${new Intl.ListFormat('en-GB').format(shares)}.`,
    buyersOnly && 'It binds buyers: only our practice buyer is tested, not the seat.',
    skipped > 0 &&
      `The last run here skipped ${count(skipped, 'test')}, so a recorded result is shown.`,
  ].filter((note) => typeof note === 'string');
}
