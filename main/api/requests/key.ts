// Passphrases come in through these. No key and no passphrase goes back out.
import * as z from 'zod/mini';
import { id, nothing, path, takes, text, WITH_PASSPHRASE } from '../request.ts';
import type { Backup, EarlierSeat, ImportedSeat, KeyStatus } from '../views/key.ts';

const passphrase = text(4096);
const target = { file: path, replace: z.optional(z.boolean()) };
const archive = z.strictObject({ ...target, passphrase });
const source = z.strictObject({ source: path, passphrase: z.optional(passphrase) });

export const keyRequests = {
  keyStatus: takes(nothing).gives<KeyStatus>(),
  whoami: takes(nothing).gives<{ pubkey: string; npub: string; home: string }>(),
  /** Opens a locked seat, and lets this connection spend. */
  unlock: takes(passphrase).gives(),
  protectKey: takes(passphrase).gives(),
  changePassphrase: takes(passphrase, WITH_PASSPHRASE).gives(),
  removePlainKey: takes(nothing).gives(),
  unprotectKey: takes(nothing, WITH_PASSPHRASE).gives(),

  /** Refuses a file that `backUp` or `moveSeat` would. */
  checkArchiveFile: takes(z.strictObject(target)).gives(),
  backUp: takes(archive, WITH_PASSPHRASE).gives<Backup>(),
  /** The archive itself, in base64, for a client on another computer to save. */
  downloadBackup: takes(passphrase, WITH_PASSPHRASE).gives<string>(),
  /** Only begins it. The overview tells the rest. */
  moveSeat: takes(archive, WITH_PASSPHRASE).gives(),
  /** Says whether a move was under way. */
  abortMove: takes(nothing).gives<boolean>(),

  seatSources: takes(nothing).gives<{ maxplayerHome?: string; earlier: EarlierSeat[] }>(),
  createSeat: takes(nothing).gives(),
  importSeat: takes(source).gives<ImportedSeat>(),
  setSeatAside: takes(nothing).gives(),
  bringSeatBack: takes(id).gives(),
};
