import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { writeFileDurably } from '../../platform/files.ts';
import { id, path, text } from '../../api/request.ts';

/** The id of the seat in the window's own home. */
export const THIS_COMPUTER = 'local';

export const savedSeat = z.object({
  id: z.string().check(z.regex(/^[\w-]{1,64}$/)),
  name: text(300),
  host: text(300),
  home: z.optional(path),
  program: z.optional(path),
});
export type SavedSeat = z.infer<typeof savedSeat>;

const seatList = z.object({ shown: id, seats: z.array(savedSeat) });
export type SeatList = z.infer<typeof seatList>;

const fileIn = (homeDir: string) => join(homeDir, 'seats.json');

/** A missing or damaged file gives only this computer's seat. */
export function readSeatList(homeDir: string): SeatList {
  try {
    const list = seatList.parse(JSON.parse(readFileSync(fileIn(homeDir), 'utf8').trim()));
    return list.seats.some(({ id }) => id === list.shown)
      ? list
      : { ...list, shown: THIS_COMPUTER };
  } catch {
    return { shown: THIS_COMPUTER, seats: [] };
  }
}

export function writeSeatList(homeDir: string, list: SeatList): void {
  writeFileDurably(fileIn(homeDir), `${JSON.stringify(list, null, 2)}\n`);
}
