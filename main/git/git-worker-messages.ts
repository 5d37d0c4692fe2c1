// The seat and the git worker each send one line of JSON, and then any bytes.
import type { Reason } from '../platform/problem.ts';
import { parseJson } from '../platform/text.ts';
import type { CheckoutPlan } from './checkout-plan.ts';
import type { CheckoutSpec } from './checkout.ts';
import type { LfsPointer } from './lfs-store.ts';
import type { PushSpec } from './send-commit.ts';
import type { SnapshotRequest } from './snapshot.ts';
import type { CommitPlan } from './workspace.ts';

export type WorkerTask =
  /** A pack follows: the job's own, or that of the submodule at this commit. */
  | { step: 'fetch'; submodule?: string; shallow: string | undefined; tags: string }
  /** The content follows. */
  | { step: 'take-lfs'; pointer: LfsPointer }
  | ({ step: 'checkout'; plan: CheckoutPlan } & CheckoutSpec)
  /** Answered with the content. */
  | { step: 'give-lfs'; pointer: LfsPointer }
  /** These two are answered with a bundle. */
  | { step: 'snapshot'; workDir: string; request: SnapshotRequest }
  | { step: 'commit'; base: string | undefined; tree: string; plan: CommitPlan }
  | { step: 'push'; push: PushSpec; authorization: string };

export type Answer<Value = unknown> = { value: Value } | { problem: Reason };

const LONGEST_LINE_BYTES = 8 * 1024 * 1024;

export async function* writeMessage(
  head: WorkerTask | Answer,
  bytes: AsyncIterable<Buffer> | Buffer[] = [],
): AsyncGenerator<Buffer> {
  yield Buffer.from(`${JSON.stringify(head)}\n`);
  yield* bytes;
}

/** The head is undefined if the first line is no JSON object, runs on too long or never ends. */
export async function readMessage<Head>(source: AsyncIterable<Buffer>) {
  const iterator = source[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (!start.includes('\n') && start.length < LONGEST_LINE_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  const end = start.indexOf('\n');
  async function* rest(): AsyncGenerator<Buffer> {
    yield start.subarray(end + 1);
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  const head = parseJson(start.toString('utf8', 0, end));
  return { head: head instanceof Object ? (head as Head) : undefined, bytes: rest() };
}
