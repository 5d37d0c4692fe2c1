/** Why something was decided. Screen, log, CLI and doctor all show this same value. */
export interface Reason<Code extends string = string> {
  code: Code;
  sentence: string;
  /** What the operator can do about it. */
  fix?: string;
}

/** A failure that we can explain. Any other error that reaches the operator is a bug. */
export class Problem<Code extends string = string> extends Error {
  readonly code: Code;
  readonly fix: string | undefined;

  constructor(code: Code, sentence: string, options: { fix?: string; cause?: unknown } = {}) {
    super(sentence, { cause: options.cause });
    this.code = code;
    this.fix = options.fix;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function reasonOf(error: unknown): Reason {
  if (!(error instanceof Problem)) return { code: 'unexpected', sentence: messageOf(error) };
  return { code: error.code, sentence: error.message, ...(error.fix && { fix: error.fix }) };
}

export function problemFrom<Code extends string>(reason: Reason<Code>): Problem<Code> {
  return new Problem(reason.code, reason.sentence, { fix: reason.fix });
}

/** The sentence followed by its fix, for a log line or a terminal. */
export function explain({ sentence, fix }: Reason): string {
  return fix ? `${sentence} ${fix}` : sentence;
}
