// A follow-up is a new mission that goes on from an earlier one's result and conversation.
import { existsSync } from 'node:fs';
import type { Store } from '../home/store/store.ts';
import { filesOf, type MissionParts } from './parts.ts';
import { type MissionRecord, recordOf, termsOf } from './records.ts';

/** The missions that this one goes on from, the latest first. */
export function missionsBefore(store: Store, id: string): MissionRecord[] {
  const earlier: MissionRecord[] = [];
  for (let { continues } = recordOf(store, id).facts; continues;) {
    const record = recordOf(store, continues);
    earlier.push(record);
    ({ continues } = record.facts);
  }
  return earlier;
}

/** What they asked of the agent, oldest first. */
export function tasksBefore(store: Store, id: string): string[] {
  return missionsBefore(store, id)
    .reverse()
    .flatMap((earlier) => {
      if (earlier.kind === 'market') return [termsOf(store, earlier.id, 'market').task];
      const { packet, gateOnly } = termsOf(store, earlier.id, 'local');
      return gateOnly ? [] : [packet];
    });
}

/** Where the latest of their conversations is saved. A mission that only ran the gate had none. */
export function earlierConversation(
  { store, home }: Pick<MissionParts, 'store' | 'home'>,
  id: string,
): string | undefined {
  return missionsBefore(store, id)
    .map((earlier) => filesOf(home, earlier.id).conversation)
    .find((dir) => existsSync(dir));
}
