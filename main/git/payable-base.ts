import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { linesOf } from '../platform/lines.ts';
import { Problem } from '../platform/problem.ts';
import { gitStream } from './git.ts';
import { findTreeFaults, type PaymentRules } from './payable.ts';
import { listTree, MODE, namePaths } from './tree.ts';

const refusal = (what: string) =>
  new Problem('unpayable_base', `The buyer could never pay for it: its base holds ${what}.`);

async function everHeldLinks(gitDir: string, base: string, signal: AbortSignal): Promise<boolean> {
  const args = ['log', '--format=', '--raw', '--no-abbrev', '--root', '-m', '--no-renames'];
  const changes = gitStream([...args, '--diff-filter=AT', base], { gitDir, signal });
  for await (const line of linesOf(changes, 65_536)) {
    const mode = line?.split(' ', 2)[1];
    if (mode === MODE.link || mode === MODE.submodule) return true;
  }
  return false;
}

/** For a base that is delivered to another repository: git takes no push whose history is cut off. */
export function assertWholeHistory(gitDir: string): void {
  if (!existsSync(join(gitDir, 'shallow'))) return;
  const sentence =
    "Its base is a shallow clone, and the delivery's git host would refuse the push.";
  throw new Problem('base_shallow', sentence);
}

/** V2.16 and V2.30. The sentence reaches the log, so for a private job it names no file. */
export async function assertPayableBase(
  gitDir: string,
  base: string,
  rules: PaymentRules,
  signal: AbortSignal,
): Promise<void> {
  const [fault] = findTreeFaults(await listTree(gitDir, base), rules);
  const named = fault && !rules.isPrivate && namePaths(fault.paths, 3);
  if (fault) throw refusal(named ? `${fault.what}: ${named}` : fault.what);
  if (!rules.isPrivate) assertWholeHistory(gitDir);
  // The push carries the base's history, and a private repository looks at all of it (V2.15).
  if (rules.isPrivate && (await everHeldLinks(gitDir, base, signal)))
    throw refusal('a symbolic link or a submodule in its history, on a private job');
}
