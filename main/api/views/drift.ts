export type DriftStatus = 'conforms' | 'deviates' | 'unverified';

/** What our code was compared with: a peer that we did not write, its recorded bytes, or our own reading. */
export type DriftEvidence = 'peer' | 'vectors' | 'reading';

export interface DriftTest {
  side: 'accepts' | 'refuses';
  title: string;
  file: string;
  result: 'passed' | 'failed' | 'skipped';
  evidence: DriftEvidence;
  /** The last run in this checkout skipped it, so its result is the recorded one. */
  notRerun?: true;
}

export interface DriftRow {
  /** `8.1`, `11.3-11.6` or `V2.16`: the same text as a violation's clause. */
  clause: string;
  /** Other numbers under which the specification has parts of this row. */
  covers?: string[];
  title: string;
  /** What the specification says. */
  spec: string;
  /** What this build does. */
  build: string;
  status: DriftStatus;
  /** The strongest kind that any of its rules has. */
  evidence: DriftEvidence;
  /** What the row rests on, and how much of it, in words. */
  evidenceNotes: string[];
  /** It binds buyers, so its tests are of the practice buyer and say nothing of the seat. */
  buyersOnly?: true;
  /** A deliberate difference, with its reason. */
  deviation?: string;
  /** What keeps the row `unverified`. */
  gaps: string[];
  reference?: { version: string; behaviour: string };
  /** On a v2 row: whether upstream's test vectors confirm it, or only documents. */
  basis?: 'vectors' | 'documents';
  sources: { file: string; symbol: string; line: number }[];
  rules: { name: string; evidence: DriftEvidence; tests: DriftTest[] }[];
}
