import * as z from 'zod/mini';
import type { Operator } from './operator.ts';

/** One thing that the window can ask for. Nothing reaches `handle` that `schema` has not passed. */
export interface Request<Input, Output> {
  schema: z.ZodMiniType<Input>;
  handle(operator: Operator, input: Input): Output;
}

export function request<Input, Output>(
  schema: z.ZodMiniType<Input>,
  handle: (operator: Operator, input: Input) => Output,
): Request<Input, Output> {
  return { schema, handle };
}

export const nothing = z.void();
export const text = (longest: number) =>
  z.string().check(z.maxLength(longest, `is longer than ${longest} characters`));
export const id = text(200);
export const path = text(4096);
export const whole = z.int('must be a whole number').check(z.gte(0, 'must not be negative'));
export const sats = z.int('must be a whole number').check(z.gte(1, 'must be at least 1'));
export const pageSize = z.int().check(z.gte(1), z.lte(500));
