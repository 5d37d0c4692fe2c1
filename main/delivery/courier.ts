import { buffer } from 'node:stream/consumers';
import { helperScript, nodeRuntime } from '../common/app-files.ts';
import { Problem, problemFrom } from '../common/problem.ts';
import { oneLine } from '../common/text.ts';
import type { Limits } from '../config/config.ts';
import { describeEnding } from '../sandbox/endings.ts';
import type { Box, Command } from '../sandbox/sandbox.ts';
import { type Answer, type Errand, readMessage, writeMessage } from './courier-messages.ts';
import { feed } from './streams.ts';

const ERRAND_MS = 900_000;

export interface ErrandOptions extends Pick<Command, 'signal' | 'services'> {
  send?: AsyncIterable<Buffer>;
  /** Takes the bytes that follow the answer. */
  receive?: (bytes: AsyncIterable<Buffer>) => Promise<void>;
}

/** Runs one step of courier.helper.ts in the box. All that it is told goes by standard input. */
export async function runErrand<Value>(
  box: Box,
  limits: Limits,
  errand: Errand,
  options: ErrandOptions = {},
): Promise<Value> {
  const courier = await box.spawn({
    argv: [nodeRuntime(), helperScript('courier')],
    trusted: true,
    user: 'courier',
    network: 'none',
    services: options.services,
    signal: options.signal,
    timeoutMs: ERRAND_MS,
  });
  let said = '';
  courier.stderr.on(
    'data',
    (chunk: Buffer) => void (said = (said + chunk.toString()).slice(-1000)),
  );
  // Not awaited: a courier that fails early reads no more.
  let unsent: unknown;
  void feed(courier.stdin, writeMessage(errand, options.send)).catch((error: unknown) => {
    unsent = error;
    return courier.stop();
  });
  try {
    const { head, bytes } = await readMessage<Answer<Value>>(courier.stdout);
    if (unsent) throw unsent;
    if (head && 'problem' in head) throw problemFrom(head.problem);
    if (head && options.receive) await options.receive(bytes);
    else await buffer(bytes);
    const ending = await courier.ended;
    if (head && ending.cause === 'exit' && ending.code === 0) return head.value;
    const { sentence } = describeEnding(ending, limits);
    throw new Problem(
      'courier_failed',
      `The ${errand.step} step failed in the container. ${sentence} ${oneLine(said)}`.trim(),
      {
        fix: 'Check that the job image has git and Node.',
      },
    );
  } finally {
    await courier.stop();
    courier.stdin.destroy();
  }
}
