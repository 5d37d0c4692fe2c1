import type { Reason } from '../../platform/problem.ts';
import type { AgentConfig, ProviderConfig } from './agent-config.ts';
import type { KubernetesConfig } from './kubernetes-config.ts';
import type { PricingConfig } from './pricing-config.ts';

export type SandboxMode = 'builtin' | 'launcher' | 'docker' | 'kubernetes' | 'none';

/** What one job may use. Its time limit is its deadline. */
export interface Limits {
  memory_mb: number;
  processes: number;
  disk_mb: number;
  output_mb: number;
}

/** Registries that stand in for the public ones, each as its package managers would be given it. */
export type Mirrors = Partial<Record<'npm' | 'pypi' | 'cargo' | 'go' | 'maven', string>>;

export interface SandboxConfig {
  mode: SandboxMode;
  launcher: string[];
  /** Absent means whichever of `podman` and `docker` answers. */
  engine?: string;
  image: string;
  /** An OCI runtime, such as gVisor's `runsc`. */
  runtime?: string;
  /** Variables that the operator lets a job inherit. */
  forward_env: string[];
  /** Absent means the whole public internet; empty means no network. */
  allowed_hosts?: string[];
  /** As `host:port`. Jobs may reach these although they are on this computer or the LAN. */
  private_hosts: string[];
  mirrors: Mirrors;
  /** A PEM file of certificate authorities that jobs trust besides the usual ones. */
  extra_ca?: string;
  /** For all caches together. 0 keeps none. */
  cache_mb: number;
  container_delivery?: boolean;
  container_delivery_token: 'fresh-after-agent' | 'long-lived';
  container_delivery_token_cap_secs: number;
  limits: Limits;
  kubernetes: KubernetesConfig;
}

export interface SellerConfig {
  agent_command: string[];
  /** Preset names by preference. Empty runs `agent_command` and advertises no name. */
  agents: string[];
  rate_sats: number;
  /** Absent means the seat's repository on the relay's git host. */
  git_remote?: string;
  /** Hex keys. */
  accept_offers_only_from: string[];
  blocked_buyers: string[];
  accept_open_targeted: boolean;
  claim_open_pool: boolean;
  contribution_enabled: boolean;
  accept_free_jobs: boolean;
  /** On v2: images, audio, video and archives, which no review can pass. */
  accept_media_jobs: boolean;
  /** On v2: a job whose declared checks have no environment here is done without them. */
  accept_unchecked_jobs: boolean;
  /** Claims on wire v2 let the buyer follow up, and pay again for each turn. */
  sessions: boolean;
  /** How long a session stays parked after its last turn. */
  session_idle_secs: number;
  approve_first: boolean;
  slots: number;
  offer_backfill_secs: number;
  max_offer_age_secs: number;
  min_time_left_secs: number;
  claim_award_timeout_secs: number;
  job_timeout_secs?: number;
  /** The most that one stranger may owe for claimed or delivered work. 0 means no cap. */
  max_unpaid_sats: number;
  max_unpaid_sats_named: number;
  /** For all strangers together. Absent means three times `max_unpaid_sats`. */
  max_unpaid_sats_strangers?: number;
  /** Local time, as `09:00-17:30`. Absent means always. */
  working_hours?: string;
}

/** config.toml with its defaults filled in. Keys keep the spelling that operators type. */
export interface Config {
  relay_url: string;
  accepted_mints: string[];
  extra_mints: string[];
  allow_real_mints: boolean;
  seller: SellerConfig;
  profile: { name?: string; about?: string; about_generated: boolean };
  agents: Record<string, AgentConfig>;
  providers: Record<string, ProviderConfig>;
  sandbox: SandboxConfig;
  /** The ids of found toolchains that jobs do not get, and further folders that they do. */
  toolchains: { off: string[]; folders: string[] };
  /** Caps that the credential proxy enforces. 0 means no cap. */
  model: { max_tokens_per_job: number; max_tokens_per_day: number };
  pricing: PricingConfig;
  /** Of strangers' offers, before a claim. All keys but the last are the reference's. */
  review: {
    seller_offer: boolean;
    skip_buyer_pubkeys: string[];
    reject_at_or_above_ppm: number;
    timeout_seconds: number;
    claim_if_silent: boolean;
  };
  seller_heartbeat: { enabled: boolean; interval_secs: number };
  /** Both have defaults on the hosted market only. */
  privacy: { service_pubkey?: string; git_base?: string };
  wallet: { sweep_to?: string; sweep_above_sats: number };
  /** Nothing is sent without a `webhook_url`. The hour is the seat's local one. */
  alerts: { webhook_url?: string; daily_summary: boolean; summary_hour: number };
  missions: { retention_days: number; disk_budget_mb: number };
}

export interface SettingsView {
  /** The shape of a Config. With a `problem`, it holds the faulty values as they were written. */
  values: object;
  problem?: Reason;
  homeDir: string;
}
