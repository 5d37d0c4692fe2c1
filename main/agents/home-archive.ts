// Files move in and out of a job's home as tar archives, which only the job itself unpacks.
import { feed, readCapped } from '../platform/streams.ts';
import type { Box } from '../sandbox/sandbox.ts';

const TIMEOUT_MS = 60_000;
const LARGEST_ARCHIVE_BYTES = 256 * 1024 * 1024;

async function inHome(box: Box, line: string, args: string[], input?: Buffer) {
  const argv = ['sh', '-c', `cd && ${line}`, 'sh', ...args];
  const job = await box.spawn({ argv, network: 'none', timeoutMs: TIMEOUT_MS });
  job.stderr.resume();
  try {
    const reading = readCapped(job.stdout, LARGEST_ARCHIVE_BYTES);
    const [output, ending] = await Promise.all([reading, job.ended, feed(job.stdin, input)]);
    return { output, code: ending.cause === 'exit' ? ending.code : undefined };
  } finally {
    await job.stop();
  }
}

/** Undefined if it could not be made. Paths that do not exist are left out. */
export async function packHome(box: Box, paths: string[]): Promise<Buffer | undefined> {
  const line = 'for p; do [ -e "$p" ] && echo "./$p"; done | tar -cf - -T -';
  const { output, code } = await inHome(box, line, paths);
  // GNU tar exits with 1 when a file grew as it was read.
  return (code === 0 || code === 1) && output.length > 0 ? output : undefined;
}

export async function unpackInHome(box: Box, folder: string, archive: Buffer): Promise<boolean> {
  const line = 'mkdir -p "$1" && tar -xof - -C "$1"';
  return (await inHome(box, line, [folder], archive)).code === 0;
}

export async function removeFromHome(box: Box, paths: string[]): Promise<void> {
  await inHome(box, 'rm -rf -- "$@"', paths);
}
