import { homedir } from 'node:os';
import { Problem } from '../../platform/problem.ts';
import { createKey } from '../../home/key.ts';
import { approveDestination } from '../../home/archive/destination.ts';
import { referenceHome } from '../../home/archive/reference-home.ts';
import { holdsSeat } from '../../home/keys.ts';
import { requireStrongEnough } from '../../home/vault/passphrase.ts';
import * as vault from '../../home/vault/protection.ts';
import { bringBack, earlierSeats, npubOf, setAside } from '../operator/earlier-seats.ts';
import type { Operator } from '../operator/operator.ts';
import type { keyRequests } from '../../api/requests/key.ts';
import type { Handlers } from './types.ts';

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

export const keyHandlers: Handlers<typeof keyRequests> = {
  keyStatus: ({ home, keychain }) => ({
    ...vault.protectionOf(home),
    hasSeat: holdsSeat(home),
    npub: npubOf(home),
    hasKeychain: keychain?.isPresent() ?? false,
  }),
  unlock: change(async (operator, typed) => {
    await operator.keyHolder.keys(typed);
    await operator.restart();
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
  removePlainKey: change(({ node }) => vault.removePlainKey(node)),
  unprotectKey: change(async ({ home, keyHolder }) =>
    vault.unprotect(home, await keyHolder.keys()),
  ),

  backUp: change(async (operator, archive) => {
    requireStrongEnough(archive.passphrase);
    const { backUp } = await import('../move/backup.ts');
    const keys = await operator.keyHolder.keys();
    return operator.whileOpen((node) => backUp(node, keys, archive));
  }),
  moveSeat: change(async (operator, archive) => {
    requireStrongEnough(archive.passphrase);
    approveDestination(operator.home, archive.file, archive.replace);
    operator.move.start(await operator.keyHolder.keys(), archive);
  }),
  abortMove: change((operator) => operator.abortMove()),

  seatSources: ({ home }) => ({ maxplayerHome: referenceHome(), earlier: earlierSeats(home) }),
  createSeat: change((operator) => operator.whileClosed(() => void createKey(operator.home))),
  importSeat: change(async (operator, { source, passphrase: typed }) => {
    const { home, keychain, keyHolder } = operator;
    const { importSeat } = await import('../move/import.ts');
    const bring = async (onProgress: (line: string) => void) => {
      const passphrase = typed === undefined ? undefined : async () => typed;
      const options = { keychain, passphrase, onProgress };
      const { npub, totalSats, notes } = await importSeat(home, asPath(source), options);
      await keyHolder.keys(typed);
      return { npub, totalSats, notes };
    };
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
