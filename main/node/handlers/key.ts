import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { npubEncode } from 'nostr-tools/nip19';
import { systemClock } from '../../platform/clock.ts';
import { Problem } from '../../platform/problem.ts';
import { createKey } from '../../home/key.ts';
import { approveDestination } from '../../home/archive/destination.ts';
import { referenceHome } from '../../home/archive/reference-home.ts';
import { moveState } from '../../home/archive/move-record.ts';
import { workLeft } from '../move/work-left.ts';
import { holdsSeat, pubkeyOf } from '../../home/keys.ts';
import { requireStrongEnough } from '../../api/passphrase.ts';
import * as vault from '../../home/vault/protection.ts';
import { bringBack, earlierSeats, npubOf, setAside } from '../operator/earlier-seats.ts';
import type { Operator } from '../operator/operator.ts';
import type { keyRequests } from '../../api/requests/key.ts';
import type { Handlers } from './types.ts';

// In base64 it must still fit in one message.
const MOST_DOWNLOADED_BYTES = 180 * 1024 * 1024;

/** A request about the live seat, after which a client reads its protection again. */
function change<Input, Output>(handle: (operator: Operator, input: Input) => Output) {
  return async (operator: Operator, input: Input): Promise<Awaited<Output>> => {
    if (operator.marketChoice.values.market !== 'live') {
      throw new Problem('practising', 'The practice seat holds only play money.', {
        fix: 'Switch to the live seat first.',
      });
    }
    try {
      return await handle(operator, input);
    } finally {
      operator.changed('key');
    }
  };
}

/** A path as it is typed, or pasted from a file manager, which may put it in quotes. */
function asPath(typed: string): string {
  return typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=$|[\\/])/, () => homedir());
}

async function writeBackup(operator: Operator, archive: { file: string; passphrase: string }) {
  requireStrongEnough(archive.passphrase);
  const { backUp } = await import('../move/backup.ts');
  const keys = await operator.keyHolder.keys();
  return operator.whileOpen(() =>
    operator.write(({ home, store }) => backUp({ home, store, clock: systemClock }, keys, archive)),
  );
}

export const keyHandlers: Handlers<typeof keyRequests> = {
  keyStatus: ({ home, keychain }) => ({
    ...vault.protectionOf(home),
    hasSeat: holdsSeat(home),
    npub: npubOf(home),
    hasKeychain: keychain?.isPresent() ?? false,
  }),
  whoami({ home }) {
    const pubkey = pubkeyOf(home);
    return { pubkey, npub: npubEncode(pubkey), home: home.dir };
  },
  unlock: change(async (operator, typed) => {
    await operator.keyHolder.unlock(typed);
    if (operator.state === 'locked') await operator.open();
  }),
  protectKey: change(async (operator, passphrase) => {
    const { home, keychain, keyHolder } = operator;
    requireStrongEnough(passphrase);
    const keys = await keyHolder.keys();
    await operator.whileClosed(() => vault.protect(home, keys, { passphrase, keychain }));
  }),
  changePassphrase: change(async ({ home, keyHolder }, chosen) =>
    vault.changePassphrase(home, await keyHolder.keys(), chosen),
  ),
  removePlainKey: change((operator) => operator.write(vault.removePlainKey)),
  unprotectKey: change(async ({ home, keyHolder }) =>
    vault.unprotect(home, await keyHolder.keys()),
  ),

  checkArchiveFile: ({ home }, { file, replace }) => void approveDestination(home, file, replace),
  backUp: change(writeBackup),
  downloadBackup: change(async (operator, passphrase) => {
    const folder = await mkdtemp(join(tmpdir(), 'boxseat-backup-'));
    try {
      const { file, bytes } = await writeBackup(operator, {
        file: join(folder, 'seat.age'),
        passphrase,
      });
      if (bytes <= MOST_DOWNLOADED_BYTES) return await readFile(file, 'base64');
      throw new Problem('too_large', 'The backup is too large to send to the window.', {
        fix: 'Run "boxseat export FILE" on the seat\'s computer, and copy that file.',
      });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }),
  moveSeat: change(async (operator, archive) => {
    const { node, move, holder } = operator;
    requireStrongEnough(archive.passphrase);
    const isRetired = moveState(node.store)?.phase === 'retired';
    if (!isRetired) approveDestination(node.home, archive.file, archive.replace);
    // A command starts the seat only to finish its claims and jobs.
    if (holder === 'command' && workLeft(node) > 0) {
      node.seat.setHold('draining', true);
      await node.start();
    }
    move.start(await operator.keyHolder.keys(), archive);
  }),
  abortMove: change(async (operator) => {
    const wasMoving = moveState(operator.node.store) !== undefined;
    await operator.abortMove();
    return wasMoving;
  }),

  seatSources: ({ home }) => ({ maxplayerHome: referenceHome(), earlier: earlierSeats(home) }),
  createSeat: change((operator) => operator.whileClosed(() => void createKey(operator.home))),
  importSeat: change(async (operator, { source, passphrase: typed }) => {
    const { home, keychain, keyHolder } = operator;
    const { importSeat } = await import('../move/import.ts');
    const bring = async (onProgress: (line: string) => void) => {
      const passphrase = typed === undefined ? undefined : async () => typed;
      const options = { keychain, passphrase, onProgress };
      const imported = await importSeat(home, asPath(source), options);
      if (operator.holder !== 'command') await keyHolder.keys(typed);
      return imported;
    };
    // That is refused, and a seat that is there need not close for it.
    if (holdsSeat(home)) return bring(() => {});
    return operator.whileClosed(() => operator.withProgress('import', bring));
  }),
  setSeatAside: change((operator) =>
    operator.whileClosed(() => {
      // First, so that whichever seat comes next joins no market unasked.
      operator.marketChoice.update({ joined: false, setupStep: '' });
      setAside(operator.home);
      operator.keyHolder.forget();
    }),
  ),
  bringSeatBack: change((operator, name) =>
    operator.whileClosed(() => bringBack(operator.home, name)),
  ),
};
