import * as z from 'zod/mini';

/** One thing that a client can ask for. No input reaches a handler unless `schema` passes it. */
export interface Request<Input, Output> {
  schema: z.ZodMiniType<Input>;
  /** It spends, or gives the key away, so a protected seat wants its passphrase first. */
  needsPassphrase(input: Input): boolean;
  /** Never set: it only carries the type. */
  output?: Output;
}

/** An entry of the table: `takes(id).gives<MissionDetail>()`. The output must be plain JSON. */
export function takes<Input>(
  schema: z.ZodMiniType<Input>,
  needsPassphrase: (input: Input) => boolean = () => false,
) {
  return { gives: <Output = void>(): Request<Input, Output> => ({ schema, needsPassphrase }) };
}

export const WITH_PASSPHRASE = () => true;

export const nothing = z.void();
export const text = (longest: number) =>
  z.string().check(z.maxLength(longest, `is longer than ${longest} characters`));
export const id = text(200);
export const url = text(4096);
/** On the seat's computer, which may not be the client's. */
export const path = text(4096);
export const whole = z.int('must be a whole number').check(z.gte(0, 'must not be negative'));
export const sats = z.int('must be a whole number').check(z.gte(1, 'must be at least 1'));
export const pageSize = z.int().check(z.gte(1), z.lte(500));
