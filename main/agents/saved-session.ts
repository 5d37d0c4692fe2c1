import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../platform/text.ts';

const header = z.object({
  program: z.string(),
  id: z.string(),
  settled: z.boolean(),
  costUsd: z.optional(z.number()),
});

/**
 * `settled` means that its last turn ended well, so the agent surely holds all that it was told.
 * `costUsd` is the agent's own running total for the session.
 */
export type SessionRecord = z.output<typeof header>;

// One file, a line of JSON and then the archive, so that a crash cannot part the two.
const fileIn = (stateDir: string) => join(stateDir, 'session');

export async function writeSession(stateDir: string, record: SessionRecord, archive: Buffer) {
  const draft = `${fileIn(stateDir)}.new`;
  await mkdir(stateDir, { recursive: true, mode: 0o700 });
  await writeFile(draft, [`${JSON.stringify(record)}\n`, archive], { mode: 0o600, flush: true });
  await rename(draft, fileIn(stateDir));
}

export async function readSession(stateDir: string | undefined) {
  const saved = stateDir && (await readFile(fileIn(stateDir)).catch(() => undefined));
  if (!saved) return undefined;
  const end = saved.indexOf('\n');
  const record = header.safeParse(parseJson(saved.toString('utf8', 0, end))).data;
  return record && { record, archive: saved.subarray(end + 1) };
}
