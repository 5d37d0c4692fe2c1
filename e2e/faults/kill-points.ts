import { onCommit } from '../support/commits.ts';
import type { Store } from '../../main/home/store/store.ts';

/** All that a trade or a transfer records. Cursors and heartbeat dates are not steps of one. */
const STEPS = [
  'SELECT id, decision, awaited_content FROM offers',
  'SELECT * FROM turns',
  'SELECT id, state, awaited_content FROM follow_ups',
  'SELECT offer_id, ended FROM sessions',
  'SELECT id FROM offer_events',
  'SELECT id FROM outbox',
  'SELECT id FROM opened_wraps',
  'SELECT id, phase, facts FROM missions',
  'SELECT digest FROM letters',
  'SELECT * FROM wallet_transfers',
];

/**
 * Has this process killed at the nth point from now. Each durable step has two: just before its
 * commit, when the world has moved and the record has not, and just after, before its effects.
 */
export function dieAtPoint(store: Store, nth: number) {
  const read = () => JSON.stringify(STEPS.map((sql) => store.all(sql)));
  const transaction = store.transaction.bind(store);
  let recorded = read();
  let depth = 0;
  const pass = () => --nth === 0 && process.kill(process.pid, 'SIGKILL');

  store.transaction = (work) =>
    transaction(() => {
      depth++;
      try {
        const result = work();
        if (depth === 1 && read() !== recorded) pass();
        return result;
      } finally {
        depth--;
      }
    });
  onCommit(store, () => {
    if (read() !== recorded) pass();
    recorded = read();
  });
}
