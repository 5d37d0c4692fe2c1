import { decode } from 'nostr-tools/nip19';
import * as z from 'zod/mini';
import { isProtectedUrl } from '../../platform/addresses.ts';
import { agentsSchema, providersSchema } from './agents.ts';
import type { Config } from './config.ts';
import { HOSTED_MARKET } from './hosted-market.ts';
import { tidyHostAndPort, tidyMirror } from './mirrors.ts';
import { pricingSchema } from './pricing.ts';

const DEFAULT_MINT = 'https://mint.minibits.cash/Bitcoin';
const YEAR_SECS = 365 * 86_400;

const flag = (fallback: boolean) => z._default(z.boolean('must be true or false'), fallback);
const text = z.string('must be text in quotes').check(z.trim());
const list = <Item extends z.ZodMiniType>(item: Item) =>
  z.array(item, 'must be a list, like ["a", "b"]');
const argv = list(z.string('must be text in quotes'));
const table = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.prefault(z.object(shape, 'must be a table'), {} as never);

function whole(least: number, most: number) {
  const range =
    most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  const error = `must be a whole number ${range}`;
  const wrongType = ({ input }: { input: unknown }) =>
    typeof input === 'string' ? `${error}, with no quotes` : error;
  return z.int({ error: wrongType }).check(z.gte(least, error), z.lte(most, error));
}

const number = (fallback: number, least: number, most = Number.MAX_SAFE_INTEGER) =>
  z._default(whole(least, most), fallback);

const oneOf = <const Values extends string[]>(...values: Values) =>
  z.enum(values, `must be one of ${values.join(', ')}`);

/** Accepts text as people paste it, when `tidy` can make one clean value of it. */
function pasted(tidy: (typed: string) => string | undefined, error: string) {
  return z.pipe(z.pipe(text, z.transform(tidy)), z.string(error));
}

function url(secure: 'wss' | 'https') {
  const plain = secure.slice(0, -1);
  return pasted((typed) => {
    const parsed = URL.parse(typed);
    if (!parsed?.protocol.startsWith(plain) || !isProtectedUrl(parsed)) return undefined;
    return parsed.username || parsed.password ? undefined : parsed.href.replace(/\/+$/, '');
  }, `must be a ${secure}:// address with no user name (${plain}:// works on this computer only)`);
}

/** Hex or npub, in either case, with or without `nostr:`. */
export function pubkeyFromText(typed: string): string | undefined {
  const key = typed
    .trim()
    .toLowerCase()
    .replace(/^nostr:/, '');
  if (/^[0-9a-f]{64}$/.test(key)) return key;
  try {
    const decoded = decode(key);
    return decoded.type === 'npub' && decoded.data.length === 64 ? decoded.data : undefined;
  } catch {
    return undefined;
  }
}

const pubkey = pasted(pubkeyFromText, 'must be a public key: an npub or 64 hex digits');
const mint = z.pipe(
  text.check(
    z.regex(/^(?!nostr:)/i, 'is a credit mint (nostr://), which Boxseat does not support'),
  ),
  url('https'),
);
const lowercase = text.check(z.toLowerCase(), z.minLength(1, 'must not be empty'));
const NAMESPACE = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;
const NODE_LABEL = /^([\w./-]+)\s*[=:]\s*([\w.-]*)$/;
const HOURS = /^([01]?\d|2[0-3]):[0-5]\d\s*[-–]\s*([01]?\d|2[0-4]):[0-5]\d$/;

const hostAndPort = pasted(tidyHostAndPort, 'must be a host with its port, like "nexus.lan:8081"');
const mirror = z.optional(
  pasted(tidyMirror, 'must be an http:// or https:// address with no user name or password'),
);

const seller = table({
  agent_command: z._default(argv, []),
  agents: z._default(list(lowercase), []),
  rate_sats: number(100, 0),
  git_remote: z.optional(url('https')),
  accept_offers_only_from: z._default(list(pubkey), []),
  blocked_buyers: z._default(list(pubkey), []),
  accept_open_targeted: flag(false),
  claim_open_pool: flag(false),
  contribution_enabled: flag(true),
  accept_free_jobs: flag(false),
  accept_media_jobs: flag(false),
  accept_unchecked_jobs: flag(false),
  sessions: flag(true),
  session_idle_secs: number(21_600, 60, YEAR_SECS),
  approve_first: flag(false),
  slots: number(3, 1, 64),
  offer_backfill_secs: number(1200, 0, YEAR_SECS),
  max_offer_age_secs: number(3600, 1, YEAR_SECS),
  min_time_left_secs: number(0, 0, YEAR_SECS),
  claim_award_timeout_secs: number(300, 1, YEAR_SECS),
  job_timeout_secs: z.optional(whole(1, YEAR_SECS)),
  max_unpaid_sats: number(30_000, 0),
  max_unpaid_sats_named: number(0, 0),
  max_unpaid_sats_strangers: z.optional(whole(0, Number.MAX_SAFE_INTEGER)),
  working_hours: z.optional(text.check(z.regex(HOURS, 'must look like "09:00-17:30"'))),
});

const kubernetes = table({
  kubeconfig: z.optional(text),
  context: z.optional(text),
  namespace: z._default(
    text.check(z.regex(NAMESPACE, 'must be at most 63 small letters, digits and dashes')),
    'boxseat',
  ),
  runtime_class: z.optional(text),
  node_selector: z._default(
    z.array(
      pasted((typed) => NODE_LABEL.exec(typed)?.slice(1).join('='), 'must look like "pool=jobs"'),
      'must be a list, like ["pool=jobs"]',
    ),
    [],
  ),
  image_pull_secret: z.optional(text),
  cpu_millicores: number(1000, 1, 1_000_000),
  memory_request_mb: number(2048, 1, 1_048_576),
  cache_storage_class: z.optional(text),
  cache_volume_mb: number(2048, 1, 1_048_576),
  start_timeout_secs: number(180, 1, 3600),
  abandon_after_secs: number(120, 4, 3600),
});

const sandbox = table({
  mode: z._default(oneOf('builtin', 'launcher', 'docker', 'kubernetes', 'none'), 'builtin'),
  launcher: z._default(argv, []),
  engine: z.optional(text),
  image: z._default(text, 'localhost/boxseat-job:latest'),
  runtime: z.optional(text),
  forward_env: z._default(list(text), []),
  allowed_hosts: z.optional(list(lowercase)),
  private_hosts: z._default(list(hostAndPort), []),
  mirrors: table({ npm: mirror, pypi: mirror, cargo: mirror, go: mirror, maven: mirror }),
  extra_ca: z.optional(text),
  cache_mb: number(10_240, 0, 1_048_576),
  container_delivery: z.optional(z.boolean('must be true or false')),
  container_delivery_token: z._default(
    oneOf('fresh-after-agent', 'long-lived'),
    'fresh-after-agent',
  ),
  container_delivery_token_cap_secs: number(21_600, 60, YEAR_SECS),
  limits: table({
    memory_mb: number(4096, 64, 1_048_576),
    processes: number(512, 16, 65_536),
    disk_mb: number(4096, 1, 1_048_576),
    output_mb: number(64, 1, 4096),
  }),
  kubernetes,
});

export const configSchema = z.object({
  relay_url: z._default(url('wss'), HOSTED_MARKET.relayUrl),
  accepted_mints: z._default(
    list(mint).check(
      z.minLength(1, 'must name at least one mint'),
      z.maxLength(32, 'may name at most 32 mints'),
    ),
    [DEFAULT_MINT],
  ),
  extra_mints: z._default(list(mint), []),
  allow_real_mints: flag(true),
  seller,
  profile: table({
    name: z.optional(text.check(z.maxLength(128, 'may be at most 128 characters'))),
    about: z.optional(text.check(z.maxLength(512, 'may be at most 512 characters'))),
    about_generated: flag(false),
  }),
  agents: agentsSchema,
  providers: providersSchema,
  sandbox,
  toolchains: table({ off: z._default(list(text), []), folders: z._default(list(text), []) }),
  model: table({
    max_tokens_per_job: number(5_000_000, 0),
    max_tokens_per_day: number(50_000_000, 0),
  }),
  pricing: pricingSchema,
  review: table({
    seller_offer: flag(true),
    skip_buyer_pubkeys: z._default(list(pubkey), []),
    reject_at_or_above_ppm: number(500_000, 1, 1_000_000),
    timeout_seconds: number(300, 1, 3600),
    claim_if_silent: flag(false),
  }),
  seller_heartbeat: table({ enabled: flag(true), interval_secs: number(300, 1, 86_400) }),
  privacy: table({ service_pubkey: z.optional(pubkey), git_base: z.optional(url('https')) }),
  wallet: table({ sweep_to: z.optional(text), sweep_above_sats: number(10_000, 1) }),
  alerts: table({
    webhook_url: z.optional(url('https')),
    daily_summary: flag(true),
    summary_hour: number(9, 0, 23),
  }),
  missions: table({ retention_days: number(14, 0, 3650), disk_budget_mb: number(10_240, 1) }),
}) satisfies z.ZodMiniType<Config>;
