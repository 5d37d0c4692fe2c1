import { Problem } from '../platform/problem.ts';
import type { Request } from './request.ts';
import type { InputIn, OutputIn } from './requests.ts';

export type Table = Record<string, Request<unknown, unknown>>;

/** A function for each request of a table. */
export type HandlersFor<Entries, Context> = {
  [Name in keyof Entries]: (
    context: Context,
    input: InputIn<Entries[Name]>,
  ) => OutputIn<Entries[Name]> | Promise<OutputIn<Entries[Name]>>;
};

interface Call {
  name: string;
  input?: unknown;
  /** Throws unless this caller may spend. */
  requirePassphrase?: () => void;
}

/** Checks a request's name and input against the table, and gives its handler what passed. */
export async function dispatch<Entries extends Table, Context>(
  table: Entries,
  handlers: HandlersFor<Entries, Context>,
  context: Context,
  { name, input, requirePassphrase }: Call,
): Promise<unknown> {
  const request = Object.hasOwn(table, name) ? table[name] : undefined;
  if (!request) throw new Problem('bad_request', 'Boxseat does not know this request.');
  const parsed = request.schema.safeParse(input);
  if (!parsed.success) {
    const faults = parsed.error.issues.map(
      ({ path, message }) => `${path.join('.') || 'the value'} ${message}`,
    );
    throw new Problem('bad_request', `That was refused: ${faults.slice(0, 3).join('; ')}.`);
  }
  if (request.needsPassphrase(parsed.data)) requirePassphrase?.();
  return handlers[name as keyof Entries](context, parsed.data as never);
}
