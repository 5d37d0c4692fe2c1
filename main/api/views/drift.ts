export type DriftStatus = 'conforms' | 'deviates' | 'unverified';

export interface DriftTest {
  side: 'accepts' | 'refuses';
  title: string;
  file: string;
  result: 'passed' | 'failed' | 'skipped';
}

export interface DriftRow {
  /** `8.1`, `11.3-11.6` or `V2.16`: the same text as a violation's clause. */
  clause: string;
  title: string;
  /** What the specification says. */
  spec: string;
  /** What this build does. */
  build: string;
  status: DriftStatus;
  /** A deliberate difference, with its reason. */
  deviation?: string;
  /** What keeps the row `unverified`. */
  gaps: string[];
  reference?: { version: string; behaviour: string };
  /** On a v2 row: whether upstream's test vectors confirm it, or only documents. */
  basis?: 'vectors' | 'documents';
  sources: { file: string; symbol: string; line: number }[];
  rules: { name: string; tests: DriftTest[] }[];
}
