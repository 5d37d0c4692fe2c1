import { create } from 'zustand';
import type { OutputOf } from '../../preload/contract.ts';
import { ask } from './bridge.ts';
import { observe } from './queries.ts';

/** Which seat the window shows. Absent only until the first answer. */
export const useSeats = create<OutputOf<'seats'> | undefined>(() => undefined);

observe(
  'seats',
  ['preferences'],
  () => ask('seats'),
  ({ data }) => useSeats.setState(data, true),
);

/** The shown seat's entry, if it is on another computer. */
export const useRemote = () => useSeats((seats) => seats?.remote);
export const useDisconnected = () => useSeats((seats) => seats !== undefined && !seats.connected);
/** The seat runs in a process of its own, and goes on when the window quits. */
export const useRunsApart = () => useSeats((seats) => seats?.connected?.inProcess === false);
