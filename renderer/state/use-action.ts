import { useEffect, useRef, useState } from 'react';
import type { Reason } from '../../preload/contract.ts';
import { reasonOf } from './bridge.ts';
import { complain } from './toasts.ts';

/**
 * Runs one thing at a time, so that nothing lands or pays twice. A failure whose control has left
 * the screen meanwhile is shown as a toast.
 */
export function useAction(onError: (reason: Reason) => void) {
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  const shown = useRef(true);
  useEffect(() => {
    shown.current = true;
    return () => void (shown.current = false);
  }, []);

  async function perform(action: () => unknown) {
    running.current = true;
    try {
      const result = action();
      if (result instanceof Promise) {
        setBusy(true);
        await result;
      }
    } catch (error) {
      (shown.current ? onError : complain)(reasonOf(error));
    }
    running.current = false;
    setBusy(false);
  }

  return { busy, run: (action: () => unknown) => void (running.current || perform(action)) };
}

export type Action = ReturnType<typeof useAction>;
