import { create } from 'zustand';
import type { Reason } from '../../preload/contract.ts';
import { wordsFor } from './plain-words.ts';

export interface Toast {
  id: number;
  tone: 'good' | 'bad';
  text: string;
}

const GOOD_NEWS_MS = 5000;
const MOST_SHOWN = 3;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let lastId = 0;

function show(tone: Toast['tone'], text: string): number {
  const toast = { id: ++lastId, tone, text };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text), toast].slice(-MOST_SHOWN),
  }));
  return toast.id;
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

export function tell(text: string): void {
  const id = show('good', text);
  setTimeout(() => dismissToast(id), GOOD_NEWS_MS);
}

/** For a request that asks where to save a file, and gives no path when it was cancelled. */
export function tellSaved(path: string | undefined): void {
  if (path) tell(`Saved to ${path}`);
}

/** A failure stays until it is dismissed. */
export function complain(reason: Reason): void {
  show('bad', wordsFor(reason));
}
