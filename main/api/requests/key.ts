// Passphrases come in through these. No key and no passphrase goes back out.
import * as z from 'zod/mini';
import { id, nothing, path, takes, text, WITH_PASSPHRASE } from '../request.ts';
import type { EarlierSeat, KeyStatus } from '../views/key.ts';

const passphrase = text(4096);
const archive = z.strictObject({ file: path, passphrase, replace: z.optional(z.boolean()) });
const source = z.strictObject({ source: path, passphrase: z.optional(passphrase) });

export const keyRequests = {
  keyStatus: takes(nothing).gives<KeyStatus>(),
  unlock: takes(passphrase).gives(),
  protectKey: takes(passphrase).gives(),
  changePassphrase: takes(passphrase, WITH_PASSPHRASE).gives(),
  removePlainKey: takes(nothing).gives(),
  unprotectKey: takes(nothing, WITH_PASSPHRASE).gives(),

  backUp: takes(archive, WITH_PASSPHRASE).gives<{ file: string }>(),
  /** Only begins it. The overview tells the rest. */
  moveSeat: takes(archive, WITH_PASSPHRASE).gives(),
  abortMove: takes(nothing).gives(),

  seatSources: takes(nothing).gives<{ maxplayerHome?: string; earlier: EarlierSeat[] }>(),
  createSeat: takes(nothing).gives(),
  importSeat: takes(source).gives<{ npub: string; totalSats: number; notes: string[] }>(),
  setSeatAside: takes(nothing).gives(),
  bringSeatBack: takes(id).gives(),
};
