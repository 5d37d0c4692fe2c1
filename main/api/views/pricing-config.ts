export type Billing = 'metered' | 'subscription' | 'free';

/** Dollars for a million tokens. A cache price that is left out is the input price. */
export interface ModelPrice {
  input: number;
  output: number;
  cache_read?: number;
  cache_write?: number;
}

/** With none of these set, the seat counts its costs and decides nothing by them. */
export interface PricingConfig {
  usd_per_btc?: number;
  /** The name of a known price source, or an address that answers as one of them does. */
  rate_source?: string;
  /** The most that a job may cost, as a multiple of its price. */
  stop_loss?: number;
  daily_loss_limit_usd?: number;
  /** The least expected profit, as a share of the price. */
  min_margin_percent?: number;
  /** Where estimates start, until the seat has a history. */
  usual_job_usd?: number;
  /** These come before the price table. */
  models: Record<string, ModelPrice>;
}

/** The keys of `[agents.<name>]` that say how its model use is paid for. */
export interface AgentBilling {
  /** Absent means metered, unless the provider is a local one or there are signs of a subscription. */
  billing?: Billing;
  monthly_usd?: number;
  /** The share of each usage window that the operator keeps for their own work. */
  reserve_percent?: number;
  usual_job_usd?: number;
}
