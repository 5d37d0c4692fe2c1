// Passphrases come in through these. No key and no passphrase goes back out.
import { homedir } from 'node:os';
import * as z from 'zod/mini';
import { Problem } from '../../../platform/problem.ts';
import { createKey } from '../../../home/key.ts';
import { approveDestination } from '../../../home/archive/destination.ts';
import { referenceHome } from '../../../home/archive/reference-home.ts';
import { holdsSeat } from '../../../home/keys.ts';
import { requireStrongEnough } from '../../../home/vault/passphrase.ts';
import * as vault from '../../../home/vault/protection.ts';
import { bringBack, earlierSeats, npubOf, setAside } from '../earlier-seats.ts';
import type { Operator } from '../operator.ts';
import { id, nothing, path, request, text } from '../request.ts';

const passphrase = text(4096);

/** A request about the live seat, after which the window reads its protection again. */
function change<Input, Output>(
  schema: z.ZodMiniType<Input>,
  handle: (operator: Operator, input: Input) => Output,
) {
  return request(schema, async (operator, input): Promise<Awaited<Output>> => {
    if (operator.preferences.values.market !== 'live') {
      throw new Problem('practising', 'The practice seat holds only play money.', {
        fix: 'Switch to the live seat first.',
      });
    }
    try {
      return await handle(operator, input);
    } finally {
      operator.changed('key');
    }
  });
}

/** Undefined when the operator cancels. The system's dialog has asked before replacing a file. */
async function chooseArchive({ host, home }: Operator, purpose: string, passphrase: string) {
  requireStrongEnough(passphrase);
  const day = new Date().toLocaleDateString('sv');
  const file = await host.pickSavePath(`boxseat-${purpose}-${day}.age`);
  if (!file) return undefined;
  approveDestination(home, file, true);
  return { file, passphrase, replace: true };
}

/** A path as it is typed, or pasted from a file manager, which may put it in quotes. */
function asPath(typed: string): string {
  return typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=$|[\\/])/, () => homedir());
}

export const keyRequests = {
  keyStatus: request(nothing, ({ home, host }) => ({
    ...vault.protectionOf(home),
    hasSeat: holdsSeat(home),
    npub: npubOf(home),
    hasKeychain: host.keychain.isPresent(),
  })),
  unlock: change(passphrase, async (operator, typed) => {
    await operator.keyHolder.keys(typed);
    await operator.restart();
  }),
  protectKey: change(passphrase, async (operator, chosen) => {
    const { home, host, keyHolder } = operator;
    requireStrongEnough(chosen);
    const keys = await keyHolder.keys();
    const locks = { passphrase: chosen, keychain: host.keychain };
    await operator.whileClosed(() => vault.protect(home, keys, locks));
  }),
  changePassphrase: change(passphrase, async ({ home, keyHolder }, chosen) =>
    vault.changePassphrase(home, await keyHolder.keys(), chosen),
  ),
  removePlainKey: change(nothing, ({ node }) => vault.removePlainKey(node)),
  unprotectKey: change(nothing, async ({ home, keyHolder }) =>
    vault.unprotect(home, await keyHolder.keys()),
  ),

  backUp: change(passphrase, async (operator, chosen) => {
    const archive = await chooseArchive(operator, 'backup', chosen);
    if (!archive) return undefined;
    const { backUp } = await import('../../move/backup.ts');
    const keys = await operator.keyHolder.keys();
    return (await operator.whileOpen((node) => backUp(node, keys, archive))).file;
  }),
  /** Says whether it began. The overview tells the rest. */
  moveSeat: change(passphrase, async (operator, chosen) => {
    const archive = await chooseArchive(operator, 'move', chosen);
    const keys = await operator.keyHolder.keys();
    if (archive) operator.move.start(keys, archive);
    return archive !== undefined;
  }),
  abortMove: change(nothing, (operator) => operator.abortMove()),

  seatSources: request(nothing, ({ home }) => ({
    maxplayerHome: referenceHome(),
    earlier: earlierSeats(home),
  })),
  createSeat: change(nothing, (operator) =>
    operator.whileClosed(() => void createKey(operator.home)),
  ),
  importSeat: change(
    z.strictObject({ source: path, passphrase: z.optional(passphrase) }),
    async (operator, { source, passphrase: typed }) => {
      const { home, host, keyHolder } = operator;
      const { importSeat } = await import('../../move/import.ts');
      const bring = async (onProgress: (line: string) => void) => {
        const asked = typed === undefined ? undefined : async () => typed;
        const options = { keychain: host.keychain, passphrase: asked, onProgress };
        const { npub, totalSats, notes } = await importSeat(home, asPath(source), options);
        await keyHolder.keys(typed);
        return { npub, totalSats, notes };
      };
      return operator.whileClosed(() => operator.withProgress('import', bring));
    },
  ),
  setSeatAside: change(nothing, (operator) =>
    operator.whileClosed(() => {
      // First, so that whichever seat comes next joins no market unasked.
      operator.preferences.update({ joined: false, setupStep: '' });
      setAside(operator.home);
      operator.keyHolder.forget();
    }),
  ),
  bringSeatBack: change(id, (operator, name) =>
    operator.whileClosed(() => bringBack(operator.home, name)),
  ),
};
