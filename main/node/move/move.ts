import { existsSync } from 'node:fs';
import { sleep } from '../../platform/clock.ts';
import { reasonOf } from '../../platform/problem.ts';
import { count } from '../../platform/text.ts';
import type { Keys } from '../../home/keys.ts';
import { requireStrongEnough } from '../../api/passphrase.ts';
import type { ExportOptions } from './backup.ts';
import { approveDestination, draftOf } from '../../home/archive/destination.ts';
import { MOVE, type MoveRecord } from '../../home/archive/move-record.ts';
import * as steps from './move-steps.ts';
import { workLeft } from './work-left.ts';

export { moveState } from '../../home/archive/move-record.ts';
export { abortMove } from './move-steps.ts';

const DRAIN_POLL_MS = 250;
const MOST_EXPORTS = 5;

export interface MoveOptions extends ExportOptions {
  /** Ends the wait for jobs. The move stays begun. */
  signal?: AbortSignal;
  onProgress?: (line: string) => void;
}

/** Drains, seals, exports and retires. After a crash, the same call goes on from where it was. */
export async function moveSeat(
  node: steps.MovingNode,
  keys: Keys,
  options: MoveOptions,
): Promise<{ file: string }> {
  const earlier = node.store.fact<MoveRecord>(MOVE);
  if (earlier?.phase === 'retired') {
    if (!existsSync(draftOf(earlier.destination, earlier.id))) throw steps.alreadyMoved();
    await steps.retire(node, earlier.id);
    return { file: earlier.destination.file };
  }
  requireStrongEnough(options.passphrase);
  const destination = approveDestination(node.home, options.file, options.replace);
  const id = steps.beginMove(node, destination);
  // A job may begin between the end of a wait and the line after it.
  while (workLeft(node) > 0) await drain(node, id, options);
  steps.sealMove(node, id);
  options.onProgress?.('The seat is sealed. Writing the archive and reading it back.');
  for (let exports = 1; ; exports++) {
    await steps.exportMove(node, keys, id, options);
    try {
      await steps.retire(node, id);
      return { file: destination.file };
    } catch (error) {
      if (reasonOf(error).code !== 'move_outdated' || exports === MOST_EXPORTS) throw error;
    }
  }
}

async function drain(node: steps.MovingNode, id: string, { signal, onProgress }: MoveOptions) {
  for (let told = 0, left = workLeft(node); left > 0; left = workLeft(node)) {
    if (left !== told) onProgress?.(`Waiting for ${count(left, 'job')} to end.`);
    told = left;
    await sleep(node.clock, DRAIN_POLL_MS, signal);
    steps.currentMove(node, id);
  }
}
