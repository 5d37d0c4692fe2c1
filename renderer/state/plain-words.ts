// The seat words its reasons for a log and a terminal too. These are the window's words for them.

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
  'model.max_tokens_per_job': 'For each job',
  'model.max_tokens_per_day': 'For each day',
  'missions.retention_days': 'Keep logs and checkouts for',
  'missions.disk_budget_mb': 'Use at most',
  'profile.name': 'Name',
  'profile.about': 'About',
  'seller.rate_sats': 'Lowest price for a job',
  'seller.accept_free_jobs': 'Take free jobs',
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
  'seller.max_offer_age_secs': 'Oldest offer to claim',
  'seller.claim_award_timeout_secs': 'Wait for an award',
  'seller_heartbeat.interval_secs': 'Time between heartbeats',
};

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'is not a folder, or lies inside a file',
  EISDIR: 'is a folder, not a file',
  EEXIST: 'already exists',
  EACCES: 'may not be opened by this account',
  EPERM: 'may not be changed by this account',
  EROFS: 'is on a read-only disk',
  ENOSPC: 'is on a full disk',
  ELOOP: 'is a link that leads back to itself',
  ENAMETOOLONG: 'has too long a name',
};

const CODES = Object.keys(SYSTEM_ERRORS).join('|');
// Node's own form, such as: ENOENT: no such file or directory, open '/a/b'
const FILE_ERROR = new RegExp(
  `\\b(${CODES}): [a-z -]+, [a-z]+(?: '([^']*)'(?: -> '[^']*')?)?`,
  'g',
);
const SPAWN_ERROR = new RegExp(`\\bspawn (\\S+) (${CODES})\\b`, 'g');
const CODE_IN_BRACKETS = new RegExp(` \\((?:${CODES}|EDQUOT)\\)`, 'g');
const KEY = /(?<![\w./"-])[a-z_]+(?:\.[a-z_]+)*(?![\w/"-])/g;

function nameOf(key: string): string {
  // Advice often leaves out the table of the seller's keys.
  const path = [key, key.includes('_') ? `seller.${key}` : ''].find((one) =>
    Object.hasOwn(SETTING_NAMES, one),
  );
  return path ? `“${SETTING_NAMES[path]}”` : key;
}

export function inPlainWords(sentence: string): string {
  const fault = (path: string | undefined, code: string) =>
    `${path ?? 'The file'} ${SYSTEM_ERRORS[code]}`;
  return sentence
    .replace(FILE_ERROR, (_all, code: string, path?: string) => fault(path, code))
    .replace(SPAWN_ERROR, (_all, path: string, code: string) => fault(path, code))
    .replace(CODE_IN_BRACKETS, '')
    .replace(KEY, nameOf);
}

/** A reason's sentence, followed by its fix. */
export function wordsFor({ sentence, fix }: { sentence: string; fix?: string }): string {
  return inPlainWords(fix ? `${sentence} ${fix}` : sentence);
}
