// The practice trade as its command sees it. The entry joins the two.
export const WIRES = ['v1', 'v2-public', 'v2-private'] as const;

export type DemoWire = (typeof WIRES)[number];

export interface DemoOptions {
  wire: DemoWire;
  narrate: (sentence: string) => void;
  /** Resolves when the operator wants it to stop. */
  interrupted: Promise<void>;
}

export interface DemoResult {
  paidSats: number;
  commit: string;
}
