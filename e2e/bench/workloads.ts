import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { publicRepo } from '../support/public-repo.ts';

/** A contribution's pins for a repository of 4 KB source-like files that do not compress away. */
export async function largeBase(server, owner: string, fileCount: number) {
  const line = (seed) => `export const v = '${createHash('sha256').update(seed).digest('hex')}';\n`;
  const file = (_, n) => [
    `src/${n % 97}/module-${n}.js`,
    Array.from({ length: 48 }, (_, row) => line(`${n}:${row}`)).join(''),
  ];
  const files = Object.fromEntries(Array.from({ length: fileCount }, file));
  const { url, branch, oid } = await publicRepo(server, files, `large-${fileCount}`);
  return { owner, cloneUrl: url, baseBranch: branch, baseOid: oid };
}

export function residentMiB(pid: number) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

export const openFiles = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;
