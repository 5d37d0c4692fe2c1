// Comments on lines of a diff, kept by mission until a follow-up sends them.
import { create } from 'zustand';
import type { LineComment } from '../../preload/contract.ts';

const NONE: LineComment[] = [];
const useAllComments = create<Record<string, LineComment[]>>(() => ({}));

export const useComments = (missionId: string) => useAllComments((all) => all[missionId] ?? NONE);

export const isSameLine = (a: Omit<LineComment, 'text'>, b: Omit<LineComment, 'text'>) =>
  a.path === b.path && a.line === b.line && a.isRemoved === b.isRemoved;

export function setComments(missionId: string, comments: LineComment[]): void {
  useAllComments.setState({ [missionId]: comments });
}
