import type { Store } from '../../main/home/store/store.ts';

/** Calls `listener` after each commit and before its effects, where a crash hurts most. */
export function onCommit(store: Store, listener: () => void) {
  const transaction = store.transaction.bind(store);
  let depth = 0;
  let watching = true;
  store.transaction = (work) =>
    transaction(() => {
      if (depth === 0) store.afterCommit(() => watching && listener());
      depth++;
      try {
        return work();
      } finally {
        depth--;
      }
    });
  return () => void (watching = false);
}
