import { reasonOf } from '../../platform/problem.ts';
import type { ExportOptions } from '../move/backup.ts';
import { moveState } from '../../home/archive/move-record.ts';
import type { Keys } from '../../home/keys.ts';
import type { SellerNode } from '../node.ts';
import type { MoveView } from '../../api/views/key.ts';

/** A move of one open seat. It may wait hours for jobs, so it outlasts the window that began it. */
export class MoveRun {
  readonly #node: SellerNode;
  readonly #changed: () => void;
  #run: { stopper: AbortController; ended: Promise<void> } | undefined;
  #news: Pick<MoveView, 'progress' | 'failure'> = {};

  constructor(node: SellerNode, changed: () => void) {
    this.#node = node;
    this.#changed = changed;
  }

  get running(): boolean {
    return this.#run !== undefined;
  }

  get view(): MoveView | undefined {
    const state = moveState(this.#node.store);
    return state || this.running || this.#news.failure ? { ...state, ...this.#news } : undefined;
  }

  /** Asking again while it runs changes nothing. */
  start(keys: Keys, archive: ExportOptions, expected?: 'already_moved'): void {
    if (this.#run) return;
    const stopper = new AbortController();
    const ended = this.#move(keys, archive, stopper.signal).then((failure) => {
      this.#run = undefined;
      this.#tell({ failure: failure?.code === expected ? undefined : failure });
    });
    this.#run = { stopper, ended };
    this.#tell({ progress: 'Beginning the move.' });
  }

  /** A crash just after the seat retired leaves its archive under a draft name. */
  nameArchive(keys: Keys): void {
    const state = moveState(this.#node.store);
    if (state?.phase === 'retired')
      this.start(keys, { file: state.file, passphrase: '' }, 'already_moved');
  }

  /** Keeps the seat on this computer. */
  async abort(): Promise<void> {
    (await import('../move/move.ts')).abortMove(this.#node);
    await this.interrupt();
    this.#tell({});
  }

  /** Ends a wait for jobs, and lets an archive that is being written finish. The move stays begun. */
  async interrupt(): Promise<void> {
    this.#run?.stopper.abort();
    await this.#run?.ended;
  }

  async #move(keys: Keys, archive: ExportOptions, signal: AbortSignal) {
    const onProgress = (progress: string) => this.#tell({ progress });
    try {
      const { moveSeat } = await import('../move/move.ts');
      if (!signal.aborted) await moveSeat(this.#node, keys, { ...archive, signal, onProgress });
    } catch (error) {
      if (!signal.aborted) return reasonOf(error);
    }
    return undefined;
  }

  #tell(news: Pick<MoveView, 'progress' | 'failure'>): void {
    this.#news = news;
    this.#changed();
  }
}
