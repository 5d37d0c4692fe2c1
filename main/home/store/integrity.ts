import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

const QUICK_CHECK = `
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  const db = new DatabaseSync(workerData, { readOnly: true });
  parentPort.postMessage(db.prepare('PRAGMA quick_check(1)').get().quick_check);
  db.close();`;

/** SQLite's own verdict: `ok`, or the first fault. It reads every page, so it runs in a thread. */
export async function quickCheck(storeFile: string): Promise<string> {
  const [verdict] = await once(
    new Worker(QUICK_CHECK, { eval: true, workerData: storeFile }),
    'message',
  );
  return String(verdict);
}
