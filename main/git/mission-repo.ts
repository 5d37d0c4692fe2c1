import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BaseFiles } from '../sandbox/environments/types.ts';
import { writeFileDurably } from '../platform/files.ts';
import { Problem, type Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import { RESERVED_PATHS } from '../protocol/sentinel.ts';
import { convertedFiles } from './attributes.ts';
import { checkOut } from './checkout.ts';
import { buildDelivery } from './commit.ts';
import { MIB } from './context.ts';
import { countedChanges, differences, unifiedDiff } from './differences.ts';
import { git, gitText } from './git.ts';
import { copyLfsObjects, lfsDirOf } from './lfs-store.ts';
import { localLfsDir } from './local-settings.ts';
import { branchRef, createRefs, resolveCommit } from './local-repo.ts';
import { FETCH } from './mirrors.ts';
import { judgeParents, parentsIn, readObjects } from './objects.ts';
import { explainFault, findTreeFaults, type PaymentRules } from './payable.ts';
import { findReviewRisks } from './review-risks.ts';
import type { SnapshotRequest } from './snapshot.ts';
import { isRegular, listTree, shownPath } from './tree.ts';
import type { CommitPlan, FileChange } from './workspace.ts';
import { type Edit, writeCommit } from './write-commit.ts';

/** What a resumed mission needs to know. Both are absent for work from scratch. */
export interface Origin {
  base?: string;
  mirror?: string;
  /** The work folder is not complete yet. */
  isOpening?: boolean;
  snapshotRequest?: SnapshotRequest;
}

export interface CleanRequest {
  commit: string;
  branch: string;
  message: string;
  /** Boxseat itself, if absent. */
  author?: { name: string; email: string };
}

/**
 * One mission's own git directory. It holds its base's objects, so it outlives the mirror.
 * `rev` is a commit or tree id.
 */
export class MissionRepo {
  readonly gitDir: string;
  #asserted: string | undefined;

  constructor(gitDir: string) {
    this.gitDir = gitDir;
  }

  recordOrigin(origin: Origin): void {
    writeFileDurably(join(this.gitDir, 'origin.json'), JSON.stringify(origin));
  }

  async origin(): Promise<Origin> {
    const text = await readFile(join(this.gitDir, 'origin.json'), 'utf8').catch(
      (cause: unknown) => {
        throw new Problem('work_gone', "This mission's files are no longer kept.", { cause });
      },
    );
    return JSON.parse(text) as Origin;
  }

  async base(): Promise<string | undefined> {
    return (await this.origin()).base;
  }

  files(rev: string): BaseFiles {
    const find = async (path: string) => {
      await this.origin();
      const line = await gitText(
        ['--literal-pathspecs', 'ls-tree', '-l', '--end-of-options', rev, path],
        { gitDir: this.gitDir },
      );
      const [mode = '', , oid, size] = line.split(/\s+/);
      return oid ? { mode, oid, size: Number(size) } : undefined;
    };
    return {
      has: async (path) => (await find(path)) !== undefined,
      read: async (path, maxBytes) => {
        const entry = await find(path);
        if (!entry || !isRegular(entry.mode) || entry.size > maxBytes) return undefined;
        return git(['cat-file', 'blob', entry.oid], { gitDir: this.gitDir, maxBytes });
      },
      exportTo: (dir) => this.exportTree(rev, dir),
    };
  }

  async exportTree(rev: string, emptyDir: string): Promise<void> {
    await this.origin();
    await checkOut(this.gitDir, rev, emptyDir);
  }

  /** The tree of the base, or of the commit `onto`, with only these paths as they are in `rev`. */
  async baseWith(rev: string, paths: string[], onto?: string): Promise<string> {
    const base = await this.base();
    const chosen = new Set(paths);
    const edits = (await differences(this.gitDir, base, rev))
      .filter(({ path }) => chosen.has(shownPath(path)))
      .sort((a, b) => Number(!!a.after) - Number(!!b.after))
      .map(({ path, after }): Edit => (after ? { path, ...after } : { path, remove: true }));
    const spec = { ref: 'refs/part', parent: onto ?? base, edits, message: 'Part of the result' };
    return (await writeCommit(this.gitDir, spec)).tree;
  }

  /** Saves a snapshot as the mission's commit, with no workspace open. */
  async commit(tree: string, plan: CommitPlan): Promise<string> {
    return buildDelivery(this.gitDir, await this.base(), tree, plan);
  }

  async changes(rev: string): Promise<FileChange[]> {
    return countedChanges(this.gitDir, await this.base(), rev);
  }

  async diff(rev: string, maxBytes = 4 * MIB) {
    return unifiedDiff(this.gitDir, await this.base(), rev, maxBytes);
  }

  async lineage(commit: string): Promise<{ ok: boolean; sentence: string }> {
    const base = await this.base();
    const [object] = await readObjects(this.gitDir, [commit]);
    if (object?.type !== 'commit')
      return { ok: false, sentence: 'The commit is not among the saved files.' };
    return judgeParents(parentsIn(object.bytes), base);
  }

  /** §8.1. A commit never changes, so the last answer is kept. */
  async assertParents(commit: string): Promise<void> {
    if (commit === this.#asserted) return;
    const { ok, sentence } = await this.lineage(commit);
    if (!ok) throw new Problem('verify_not_descendant', sentence);
    this.#asserted = commit;
  }

  /** Of what differs from the mission's base, or from another start. */
  async reviewRisks(rev: string, since?: { base: string | undefined }): Promise<Reason[]> {
    const { base } = since ?? (await this.origin());
    return findReviewRisks(this.gitDir, await differences(this.gitDir, base, rev));
  }

  /** Why a buyer on wire v2 would never pay for this tree. Empty if it would. */
  async whyUnpayable(rev: string, rules: PaymentRules): Promise<Reason[]> {
    return findTreeFaults(await listTree(this.gitDir, rev), rules).map(explainFault);
  }

  /** Brings a commit over from the operator's repository, so that it can be exported. */
  async borrow(repoDir: string, revision: string): Promise<string> {
    await this.origin();
    const commit = await resolveCommit(repoDir, revision);
    if (!commit)
      throw new Problem(
        'unknown_revision',
        `The repository has no commit, branch or tag "${oneLine(revision, 80)}".`,
      );
    await git([...FETCH, '--', repoDir, commit], { gitDir: this.gitDir });
    await listTree(this.gitDir, commit);
    return commit;
  }

  async writeBranch(
    request: CleanRequest & { repoDir: string; gradedRef?: string },
  ): Promise<string> {
    const { repoDir, gradedRef, commit, branch } = request;
    const clean = await this.#cleanCommit(request);
    await createRefs(repoDir, this.gitDir, {
      [branchRef(branch)]: clean,
      ...(gradedRef && { [gradedRef]: commit }),
    });
    await this.#giveLfsObjects(repoDir, clean);
    return clean;
  }

  /** To where git-lfs looks for them, at a checkout and at a push. */
  async #giveLfsObjects(repoDir: string, commit: string): Promise<void> {
    const lfsDir = lfsDirOf(this.gitDir);
    if (!existsSync(lfsDir)) return;
    const { lfs } = await convertedFiles(this.gitDir, await listTree(this.gitDir, commit));
    await copyLfsObjects(lfsDir, await localLfsDir(repoDir), lfs.values(), 'copy');
  }

  /** The result less the reserved paths, with the result's date, so that it is the same each time. */
  async #cleanCommit({ commit, message, author }: CleanRequest): Promise<string> {
    const base = await this.base();
    const facts = await gitText(['log', '-1', '--format=%T %ct', '--end-of-options', commit], {
      gitDir: this.gitDir,
    });
    const [tree, date] = facts.split(' ');
    const edits = RESERVED_PATHS.map((path): Edit => ({ path, remove: true }));
    return (
      await writeCommit(this.gitDir, {
        ref: 'refs/clean',
        parent: base,
        tree,
        edits,
        message: `${message.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim()}\n`,
        author,
        date: Number(date),
      })
    ).commit;
  }
}
