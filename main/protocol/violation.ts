import type { Parsed, Violation } from './job.ts';

/** Unwinds a reader. It never leaves this folder: `parse` turns it into a value. */
class Breach extends Error {
  readonly violation: Violation;

  constructor(violation: Violation) {
    super(violation.sentence);
    this.violation = violation;
  }
}

export function refuse(clause: string, code: string, sentence: string): never {
  throw new Breach({ clause, code, sentence });
}

export function demand(
  holds: unknown,
  clause: string,
  code: string,
  sentence: string,
): asserts holds {
  if (!holds) refuse(clause, code, sentence);
}

export function parse<T>(read: () => T): Parsed<T> {
  try {
    return { ok: true, value: read() };
  } catch (error) {
    if (error instanceof Breach) return { ok: false, violation: error.violation };
    throw error;
  }
}

export function violationIn(check: () => void): Violation | undefined {
  const parsed = parse(check);
  return parsed.ok ? undefined : parsed.violation;
}

/** For a reader that builds on another. */
export function unwrap<T>(parsed: Parsed<T>): T {
  if (!parsed.ok) throw new Breach(parsed.violation);
  return parsed.value;
}

/** For a decoder that throws on a stranger's bytes. */
export function attempt<T>(decode: () => T): T | undefined {
  try {
    return decode();
  } catch {
    return undefined;
  }
}
