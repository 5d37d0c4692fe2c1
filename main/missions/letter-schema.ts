import * as z from 'zod/mini';
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { CAPABILITIES, type Letter, PHASES, RECEIPT_TYPES } from './letter.ts';

const text = z.string();
const unsigned = z.int().check(z.gte(0));

/** Input may hold null where output holds nothing. */
function optional<Type extends z.ZodMiniType>(type: Type) {
  return z.pipe(
    z.nullish(type),
    z.transform((value) => value ?? undefined),
  );
}

const candidate = z.strictObject({
  block_id: text,
  type: z.enum(RECEIPT_TYPES),
  scope: z.strictObject({ boundary_version: z.uint32(), contract_version: z.uint32() }),
  evidence: z.strictObject({
    command: optional(text),
    cwd: optional(text),
    exit_status: optional(z.int32()),
    started_at: optional(text),
    ended_at: optional(text),
    artifact_hash: text,
    stdout_excerpt: optional(text),
    evidence_refs: z.array(text),
  }),
});

const letter = z.strictObject({
  schema: text,
  mission_id: text,
  mission_seq: unsigned,
  prev_letter_id: optional(text),
  block_id: text,
  brain_ref: text,
  seat: z.enum(['oracle', 'hand']),
  runner_id: optional(text),
  capability: z.enum(CAPABILITIES),
  phase: z.enum(PHASES),
  verdict: optional(
    z.strictObject({ decision: z.enum(['APPROVE', 'CHANGE', 'REJECT']), gist: text }),
  ),
  gate: optional(z.strictObject({ command: text, exit_status: z.int32(), artifact_hash: text })),
  receipt_candidate: optional(candidate),
  receipt: optional(z.strictObject({ imported: z.boolean(), store_version: unsigned })),
  packet_ref: optional(text),
  tokens_total: z._default(unsigned, 0),
  started_at: text,
  updated_at: text,
  synthetic: z.optional(z.boolean()),
});

const envelope = z.strictObject({
  kind: z.literal('mission'),
  agent: text,
  ts: text,
  mission: letter,
});

/** Checks the shape alone. `checkLetter` has the rules. */
export function parseLetterLine(line: string): Letter {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    throw new Problem('bad_letter', 'It is not JSON.');
  }
  const parsed = envelope.safeParse(json);
  if (parsed.success) return parsed.data.mission;
  const [issue] = parsed.error.issues;
  const unknown = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const member = oneLine([...(issue?.path ?? []), ...unknown].join('.'), 80) || 'The line';
  const fault =
    unknown.length > 0 ? 'is not part of the format' : 'is missing or has a wrong value';
  throw new Problem('bad_letter', `${member} ${fault}.`);
}
