// The JSON that a private job's text travels in (V2.10). No object may have an unknown key.
import * as z from 'zod/mini';
import { isHex } from './events.ts';
import { isBareHttpsUrl, isBranchName, isSafePath } from './repos.ts';
import { refuse } from './violation.ts';
import { FAMILIES, isAscending } from './vocabulary.ts';

export const ENVELOPE_SCHEMA = 'maxplayer.content-envelope.v2';
export const BODY_SCHEMA = 'maxplayer.content.v2';
export const OPEN_TASK_SCHEMA = 'maxplayer.public-task.v2';
export const LARGEST_BODY_BYTES = 16_384;

const text = (holds: (value: string) => boolean) => z.string().check(z.refine(holds));
const sorted = (item: z.ZodMiniString<string>) =>
  z.array(item).check(z.minLength(1), z.refine(isAscending));
const filled = text((value) => value !== '');
const hash = text((value) => isHex(value, 64));
const oid = text((value) => isHex(value, 40));

const dispatch = z.strictObject({
  agent: z.optional(filled),
  harness_family: z.optional(text((family) => FAMILIES.includes(family))),
  harness_model: z.optional(filled),
  capabilities: z.optional(sorted(filled)),
});

const attachment = z.strictObject({
  repo_id: hash,
  commit_oid: oid,
  path: text(isSafePath),
  size_bytes: z.int().check(z.nonnegative()),
  sha256: hash,
});

const contribution = z.strictObject({
  target_owner_pubkey: hash,
  target_clone_url: text(isBareHttpsUrl),
  base_branch: text(isBranchName),
  base_oid: oid,
  accepts: z.tuple([z.literal('fork')]),
  input: z.optional(attachment),
});

export const envelopeSchema = z.strictObject({
  schema: z.literal(ENVELOPE_SCHEMA),
  nonce: hash,
  body_b64: z.string(),
});

export const bodySchema = z.strictObject({
  schema: z.literal(BODY_SCHEMA),
  job_id: hash,
  offer_id: z.nullable(hash),
  award_id: z.nullable(hash),
  message_id: hash,
  type: z.enum([
    'task',
    'claim_details',
    'progress',
    'feedback',
    'answer',
    'rejection',
    'follow_up',
  ]),
  revision: z.literal(0),
  supersedes: z.null(),
  author: hash,
  recipients: sorted(hash),
  text: z.string(),
  requested_output: z.optional(filled),
  dispatch: z.optional(dispatch),
  attachments: z.array(attachment),
  contribution: z.optional(contribution),
});

export const openTaskSchema = z.strictObject({
  schema: z.literal(OPEN_TASK_SCHEMA),
  text: z.string(),
  requested_output: filled,
  dispatch,
  contribution: z.optional(z.omit(contribution, { input: true })),
});

export type Body = z.infer<typeof bodySchema>;

/** The sentence names a field of the schema, never a key or a value that the sender chose. */
export function shaped<T>(
  schema: z.ZodMiniType<T>,
  value: unknown,
  clause: string,
  what: string,
): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const field = error.issues[0]?.path.join('.');
  const fault = field ? `has a bad "${field}"` : 'is not a JSON object with the agreed keys';
  return refuse(clause, 'malformed_json', `The ${what} ${fault}.`);
}
