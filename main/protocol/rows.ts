// Tag rows that several builders write.
import { type Contribution, isPrivate, type Offer } from './job.ts';
import { NAMESPACE } from './kinds.ts';

export type Row = string[];

export function optionalRow(name: string, value: string | number | undefined, ...rest: Row): Row[] {
  return value === undefined ? [] : [[name, String(value), ...rest]];
}

export function sortedSet(values: (string | undefined)[]): string[] {
  return [...new Set(values.filter((value) => value !== undefined))].sort();
}

/** No row at all for an empty list. */
export function listRow(head: Row, values: string[]): Row[] {
  return values.length > 0 ? [[...head, ...values]] : [];
}

export function markedRow(id: string, marker: 'root' | 'reply'): Row {
  return ['e', id, '', marker];
}

/** No row on a first turn, which answers no follow-up. */
export function replyRows(id: string | undefined): Row[] {
  return id === undefined ? [] : [markedRow(id, 'reply')];
}

/** One row when buyer and seller are the same key (V2.2). */
export function partyRows(...keys: string[]): Row[] {
  return [...new Set(keys)].map((key) => ['p', key]);
}

/** Namespace, version and whatever else every event of this lane carries (§2.1, V2.2). */
export function laneRows({ lane, jobTag }: Pick<Offer, 'lane' | 'jobTag'>): Row[] {
  return [
    ['t', NAMESPACE],
    ['v', lane === 'v1' ? '1' : '2'],
    ...optionalRow('job', jobTag),
    ...(lane === 'v1' || isPrivate(lane) ? [] : [['visibility', 'public']]),
  ];
}

export function pinRows({ owner, cloneUrl, baseBranch, baseOid }: Contribution): Row[] {
  return [
    ['job-class', 'contribution'],
    ['target-repo', owner, cloneUrl],
    ['base', baseBranch, baseOid],
    ['accepts', 'fork'],
  ];
}
