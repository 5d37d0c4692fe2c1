// The practice trade as its command sees it. The entry joins the two.
export const WIRES = ['v1', 'v2-public', 'v2-private'] as const;

export type DemoWire = (typeof WIRES)[number];

/** What a buyer pays for by default (V2.25). */
export const MOST_TURNS = 10;

export interface DemoOptions {
  wire: DemoWire;
  /** More than one makes it a session, which wire v1 does not have. */
  turns?: number;
  narrate: (sentence: string) => void;
  /** Resolves when the operator wants it to stop. */
  interrupted: Promise<void>;
}

export interface DemoResult {
  paidSats: number;
  /** The last one that was delivered. */
  commit: string;
}
