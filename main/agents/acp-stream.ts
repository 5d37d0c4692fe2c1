import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { linesOf } from '../platform/lines.ts';
import { parseJson } from '../platform/text.ts';
import type { JobProcess } from '../sandbox/sandbox.ts';
import type { Transcript } from './transcript.ts';

const LONGEST_LINE_BYTES = 8 * 1024 * 1024;
const LINES_BETWEEN_PAUSES = 200;

const message = z.union([
  z.looseObject({ jsonrpc: z.literal('2.0'), method: z.string() }),
  z.looseObject({ jsonrpc: z.literal('2.0'), id: z.int() }),
]);

export function streamOf({ stdin, stdout }: JobProcess, transcript: Transcript): Stream {
  // A write to an agent that has died fails; its ending says why.
  stdin.on('error', () => {});
  const messages = messagesOf(stdout, transcript);
  return {
    writable: new WritableStream({
      write: (sent) => void stdin.write(`${JSON.stringify(sent)}\n`),
    }),
    readable: new ReadableStream({
      async pull(controller) {
        const next = await messages.next().catch(() => undefined);
        if (next?.done === false) controller.enqueue(next.value);
        else controller.close();
      },
    }),
  };
}

/** Banners, logs and oversize lines go to the transcript, and never reach the protocol. */
async function* messagesOf(stdout: JobProcess['stdout'], transcript: Transcript) {
  let lines = 0;
  for await (const line of linesOf(stdout, LONGEST_LINE_BYTES)) {
    if (++lines % LINES_BETWEEN_PAUSES === 0) await nextTurn();
    if (line === undefined) {
      transcript.add('note', 'The agent sent a line of more than 8 MB, which was dropped.');
      continue;
    }
    const parsed = line.trimStart().startsWith('{') && message.safeParse(parseJson(line)).data;
    if (parsed) yield parsed as AnyMessage;
    else if (line.trim()) transcript.add('stderr', `${line}\n`);
  }
}
