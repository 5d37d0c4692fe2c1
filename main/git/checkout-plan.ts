import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileDurably } from '../platform/files.ts';
import type { RawPath } from './tree.ts';

export interface Submodule {
  /** In the repository that holds it. */
  path: RawPath;
  commit: string;
  submodules: Submodule[];
}

/** What a checkout and a snapshot need beyond a tree. It is kept in the mission's git directory. */
export interface CheckoutPlan {
  /** Those that were fetched. */
  submodules: Submodule[];
  /** The most that a checkout may write. */
  diskBytes?: number;
  /** A local repository's `.git/info/exclude`. */
  excludes?: RawPath;
}

const fileIn = (gitDir: string) => join(gitDir, 'checkout.json');

export function writeCheckoutPlan(gitDir: string, plan: CheckoutPlan): void {
  writeFileDurably(fileIn(gitDir), JSON.stringify(plan));
}

export function readCheckoutPlan(gitDir: string): CheckoutPlan {
  if (!existsSync(fileIn(gitDir))) return { submodules: [] };
  return JSON.parse(readFileSync(fileIn(gitDir), 'utf8')) as CheckoutPlan;
}

export function submoduleDir(gitDir: string, commit: string): string {
  return join(gitDir, 'modules', commit);
}

export function commitsOf(submodules: Submodule[]): string[] {
  return [...new Set(submodules.flatMap((each) => [each.commit, ...commitsOf(each.submodules)]))];
}
