/** Keys of config.toml, by the labels of their fields in Settings. */
export const SETTING_NAMES: Record<string, string> = {
  relay_url: 'Relay',
  accepted_mints: 'Mints that buyers may pay at',
  extra_mints: 'Other mints',
  'wallet.sweep_to': 'Lightning address',
  'wallet.sweep_above_sats': 'When the balance is above',
  'sandbox.mode': 'Kind',
  'sandbox.launcher': 'Launcher',
  'sandbox.engine': 'Engine',
  'sandbox.image': 'Image',
  'sandbox.allowed_hosts': 'Allowed hosts',
  'sandbox.forward_env': 'Variables that a job inherits',
  'sandbox.limits.memory_mb': 'Memory',
  'sandbox.limits.disk_mb': 'Disk',
  'sandbox.limits.output_mb': 'Output',
  'sandbox.limits.processes': 'Processes',
  'sandbox.runtime': 'Runtime',
  'sandbox.container_delivery': 'Deliver from',
  'sandbox.container_delivery_token': 'Push token',
  'sandbox.kubernetes.kubeconfig': 'Kubeconfig',
  'sandbox.kubernetes.context': 'Context',
  'sandbox.kubernetes.namespace': 'Namespace',
  'sandbox.kubernetes.image_pull_secret': 'Image pull secret',
  'sandbox.kubernetes.runtime_class': 'Runtime class',
  'sandbox.kubernetes.cpu_millicores': 'CPU set aside for a job',
  'sandbox.kubernetes.memory_request_mb': 'Memory set aside for a job',
  'sandbox.kubernetes.node_selector': 'Node selector',
  'sandbox.kubernetes.cache_storage_class': 'Storage class for caches',
  'sandbox.kubernetes.start_timeout_secs': 'Wait for a Pod to start',
  'sandbox.cache_mb': 'Keep at most',
  'sandbox.extra_ca': 'Certificate authority',
  'sandbox.private_hosts': 'Other private hosts',
  'sandbox.mirrors.npm': 'npm and pnpm',
  'sandbox.mirrors.pypi': 'pip and uv',
  'sandbox.mirrors.cargo': 'Cargo',
  'sandbox.mirrors.go': 'Go',
  'sandbox.mirrors.maven': 'Maven and Gradle',
  'toolchains.off': 'Toolchains',
  'toolchains.folders': 'Further folders',
  'alerts.webhook_url': 'Webhook',
  'alerts.daily_summary': 'Daily summary',
  'alerts.summary_hour': 'Send the summary at',
  'pricing.rate_source': 'Ask for the rate each hour',
  'pricing.usd_per_btc': 'One bitcoin is worth',
  'pricing.stop_loss': 'Stop a job that has cost',
  'pricing.daily_loss_limit_usd': 'Take no new work after a day’s loss of',
  'pricing.min_margin_percent': 'Minimum margin',
  'pricing.usual_job_usd': 'A usual job costs about',
  'model.max_tokens_per_job': 'For each job',
  'model.max_tokens_per_day': 'For each day',
  'missions.retention_days': 'Keep logs and checkouts for',
  'missions.disk_budget_mb': 'Use at most',
  'profile.name': 'Name',
  'profile.about': 'About',
  'seller.rate_sats': 'Lowest price for a job',
  'seller.accept_free_jobs': 'Take free jobs',
  'seller.accept_media_jobs': 'Take image, audio, video and archive jobs',
  'seller.accept_unchecked_jobs': 'Take jobs whose checks cannot run here',
  'review.seller_offer': 'Ask the market’s reviewer first',
  'review.timeout_seconds': 'Wait for the reviewer',
  'review.claim_if_silent': 'Claim when the reviewer is silent',
  'seller.slots': 'Jobs at once',
  'seller.contribution_enabled': 'Take changes to existing repositories',
  'seller.working_hours': 'Working hours',
  'seller.min_time_left_secs': 'Least time before the deadline',
  'seller.job_timeout_secs': 'Longest time for a job',
  'seller.accept_offers_only_from': 'Buyers I allow',
  'seller.accept_open_targeted': 'Strangers who ask for me',
  'seller.claim_open_pool': 'The open pool',
  'seller.approve_first': 'Ask me first',
  'seller.max_unpaid_sats': 'Most that a stranger may owe',
  'seller.max_unpaid_sats_strangers': 'Most that all strangers together may owe',
  'seller.max_unpaid_sats_named': 'Most that an allowed buyer may owe',
  'seller.blocked_buyers': 'Blocked buyers',
  'seller.git_remote': 'Repository for deliveries',
  'seller.offer_backfill_secs': 'Look back for offers at start',
  'seller.sessions': 'Let buyers reply to a delivery',
  'seller.session_idle_secs': 'Keep a session parked for',
  'seller.max_offer_age_secs': 'Oldest offer to claim',
  'seller.claim_award_timeout_secs': 'Wait for an award',
  'seller_heartbeat.interval_secs': 'Time between heartbeats',
};

/** For the fields that offer a choice. The first ones follow "Set". */
const CHOICES: Record<string, string> = {
  'mode = "builtin"': '“Kind” to Built-in',
  'mode = "docker"': '“Kind” to Container',
  'launcher = ["program", "argument"]': '“Launcher”',
  'container_delivery = true': '“Deliver from” to the container',
  'container_delivery_token = "fresh-after-agent"': '“Push token” to Fresh',
  'container_delivery is true': '“Deliver from” is the container',
  'container_delivery is set to true': '“Deliver from” is set to the container',
  'container_delivery is set to false': '“Deliver from” is set to this computer',
};

/** Keys that are ordinary words too, and so are known only by the table that follows them. */
const BARE_KEY = /(?<![\w.])[a-z]+(?= under \[([a-z.]+)\])/g;
const KEY = /(?<![\w./"[-])[a-z_]+(?:\.[a-z_]+)*(?![\w/"-])/g;
const OR_IN_THE_FILE =
  /(?<=in Settings),? or (?:as \S+ )?(?:under \[\S+\](?: in config\.toml)?|in config\.toml)/g;
// All the keys that advice names in these tables have a field.
const IN_THE_FILE =
  /under \[(?:sandbox|model|pricing)(?:\.limits|\.models|\.kubernetes)?\](?: in config\.toml)?|(?<=” )(?:in|from) config\.toml/gi;

function nameOf(key: string): string {
  // Advice often leaves out the key's table.
  const isIt = (path: string) => path === key || (key.includes('_') && path.endsWith(`.${key}`));
  const path = Object.keys(SETTING_NAMES).find(isIt);
  return path ? `“${SETTING_NAMES[path]}”` : key;
}

/** Turns advice about config.toml into advice about Settings. */
export function withSettingNames(sentence: string): string {
  // These are misplaced or misspelt, and can be found only by their own names.
  if (sentence.includes('keys that Boxseat does not use')) return sentence;
  return Object.entries(CHOICES)
    .reduce((text, [line, words]) => text.replaceAll(line, words), sentence)
    .replace(OR_IN_THE_FILE, '')
    .replace(BARE_KEY, (key, table: string) =>
      `${table}.${key}` in SETTING_NAMES ? `${table}.${key}` : key,
    )
    .replace(KEY, nameOf)
    .replace(IN_THE_FILE, (place) => (place.startsWith('U') ? 'In Settings' : 'in Settings'));
}
