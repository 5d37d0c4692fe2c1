import { CircleCheck, CircleX, Hourglass, type LucideIcon, Play } from 'lucide-react';
import type { Activity, MissionCard, Phase } from '../../preload/contract.ts';
import type { Tone } from '../ui/status.tsx';

/** A green gate is amber: only a person's landing is green. */
export const PHASES: Record<Phase, { name: string; tone: Tone }> = {
  judging: { name: 'Judging', tone: 'neutral' },
  executing: { name: 'Executing', tone: 'accent' },
  gate: { name: 'Gate', tone: 'accent' },
  review: { name: 'Review', tone: 'accent' },
  merge_wait: { name: 'Gate green, not landed', tone: 'warn' },
  landed: { name: 'Landed', tone: 'good' },
  failed: { name: 'Failed', tone: 'bad' },
  archived: { name: 'Archived', tone: 'neutral' },
};

const ACTIVITIES: Record<Activity, string> = {
  queued: 'Queued',
  preparing: 'Preparing',
  agent: 'Agent at work',
  gate: 'Running the gate',
  delivering: 'Delivering',
  proving: 'Running a red proof',
};

export const phaseWords = ({ activity, phase }: MissionCard) =>
  activity ? ACTIVITIES[activity] : PHASES[phase].name;

/** A letter gives -1 for a gate that did not exit by itself. */
export const gateWords = ({ exit_status }: { exit_status: number }) =>
  exit_status < 0 ? 'cut short' : `exit ${exit_status}`;

interface Group {
  name: string;
  tone: Tone;
  icon: LucideIcon;
  phases: Phase[];
}

export const GROUPS = {
  failed: { name: 'Failed', tone: 'bad', icon: CircleX, phases: ['failed'] },
  running: {
    name: 'Running',
    tone: 'accent',
    icon: Play,
    phases: ['judging', 'executing', 'gate', 'review'],
  },
  waiting: { name: 'To land', tone: 'warn', icon: Hourglass, phases: ['merge_wait'] },
  landed: { name: 'Landed', tone: 'good', icon: CircleCheck, phases: ['landed'] },
} satisfies Record<string, Group>;

export function countIn(counts: Record<Phase, number>, phases: Phase[]): number {
  return phases.reduce((total, phase) => total + counts[phase], 0);
}
