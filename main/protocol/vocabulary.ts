// The closed lists. A private event may hold no other value, so that none can leak (V2.2).
export const CATEGORIES = ['text', 'code', 'image', 'audio', 'video', 'data', 'archive', 'other'];
export const AGENTS = ['claude', 'codex', 'cursor'];
export const FAMILIES = ['claude-code', 'codex', 'cursor', 'goose'];
export const CAPABILITIES = ['node', 'python', 'rust'];
export const DELIVERY_MODES = ['git', 'inline'];
export const CHECKS_ENVIRONMENTS = ['nix-flake', 'container-image'];

export const FEEDBACK_STATUSES = ['progress', 'claim_released', 'refusal', 'error'] as const;

/** §7.1. An empty delivery is a refusal, though it counts against the seller. */
export const CLASS_OF_CODE = {
  below_rate: 'refusal',
  unsupported_version: 'refusal',
  mint_incompatible: 'refusal',
  at_capacity: 'refusal',
  no_sentinel: 'refusal',
  session_expired: 'refusal',
  turn_too_large: 'refusal',
  execution_failed: 'error',
  delivery_failed: 'error',
} as const;

/** The codes that report failed work. */
export const FAILURE_CODES = ['execution_failed', 'delivery_failed', 'no_sentinel'];

export const PRIVATE_FEEDBACK_CODES = [...Object.keys(CLASS_OF_CODE), 'other'];

export const TURN_STATUSES = ['needs_input', 'out_of_time'] as const;

/** §10. */
export const REJECT_CODES = [
  'verify_not_descendant',
  'verify_tip_mismatch',
  'verify_content_refused',
  'verify_no_sentinel',
  'verify_reserved_path',
  'verify_attestation_missing',
  'verify_attestation_mismatch',
  'checks_failed',
] as const;

export type RejectCode = (typeof REJECT_CODES)[number];

export function within(vocabulary: string[], values: (string | undefined)[]): string[] {
  return vocabulary.filter((word) => values.includes(word)).sort();
}

export function isAscending(values: string[]): boolean {
  return values.every((value, index) => index === 0 || (values[index - 1] ?? '') < value);
}
