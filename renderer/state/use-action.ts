import { useRef, useState } from 'react';
import type { Reason } from '../../preload/contract.ts';
import { reasonOf } from './bridge.ts';

/** Runs one thing at a time, so that a double click never lands or pays twice. */
export function useAction(onError: (reason: Reason) => void) {
  const [busy, setBusy] = useState(false);
  const running = useRef(false);

  async function perform(action: () => unknown) {
    running.current = true;
    try {
      const result = action();
      if (result instanceof Promise) {
        setBusy(true);
        await result;
      }
    } catch (error) {
      onError(reasonOf(error));
    }
    running.current = false;
    setBusy(false);
  }

  return { busy, run: (action: () => unknown) => void (running.current || perform(action)) };
}
