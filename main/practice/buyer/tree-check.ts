// V2.30, written apart from the seller's own check, so that the two do not share mistakes.
import { isUtf8 } from 'node:buffer';
import type { Reason } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import type { DeliveredRepo } from './delivered-repo.ts';

const MIB = 2 ** 20;
const BAD_NAME = /[:\\\p{Cc}]|[. ]$|^\.git$|^git~1$|^\.maxplayer-tmp-/iu;

function isWritable(path: Buffer, size: number): boolean {
  const names = path.toString().split('/');
  return (
    isUtf8(path) &&
    path.length <= 512 &&
    names.length < 64 &&
    size <= 100 * MIB &&
    names.every((name) => Buffer.byteLength(name) <= 255 && !BAD_NAME.test(name))
  );
}

const foldCase = (letter: string) => (letter === 'ı' ? letter : letter.toLowerCase().toUpperCase());

/** A real buyer tells nobody this. The practice buyer shows it to the operator. */
export async function whyNotPay(repo: DeliveredRepo, commit: string): Promise<Reason | undefined> {
  const refusal = (what: string) => ({
    code: 'unpayable_tree',
    sentence: `The buyer accepted the delivery, and does not pay for ${what}.`,
  });
  const entries = await repo.everyEntry(commit);
  const bytes = entries.reduce((sum, { size }) => sum + size, 0);
  if (entries.length > 100_000 || bytes > 1024 * MIB) return refusal('a tree of this size');
  const seen = new Set<string>();
  for (const { path, size } of entries) {
    const key = Array.from(path.toString().normalize('NFD'), foldCase).join('').normalize('NFD');
    if (seen.has(key) || !isWritable(path, size))
      return refusal(`the path ${JSON.stringify(oneLine(path.toString(), 200))}`);
    seen.add(key);
  }
  return undefined;
}
