import { unwatchFile, watchFile } from 'node:fs';
import type { Cancel } from './clock.ts';

const LOOK_EVERY_MS = 400;
/** Longer than one look, so that a file that is still being written is not read. */
const QUIET_MS = 500;

/**
 * Calls back once a file has changed and then been left alone, and once soon after the start, for an
 * edit just before it. Polling follows links and editors that replace the file, on any file system.
 */
export function onFileEdited(file: string, listener: () => void): Cancel {
  const timer = setTimeout(listener, QUIET_MS).unref();
  const changed = () => void timer.refresh();
  watchFile(file, { interval: LOOK_EVERY_MS, persistent: false }, changed);
  return () => {
    unwatchFile(file, changed);
    clearTimeout(timer);
  };
}
