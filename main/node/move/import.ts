import { existsSync, mkdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { npubEncode } from 'nostr-tools/nip19';
import { systemClock } from '../../platform/clock.ts';
import { explainDiskError } from '../../platform/files.ts';
import { silentLog } from '../../platform/log.ts';
import { Problem } from '../../platform/problem.ts';
import { type Home, homeAt } from '../../home/home.ts';
import { readKey } from '../../home/key.ts';
import { loadConfig } from '../../home/config/load.ts';
import { lockHome } from '../../home/lock.ts';
import { holdsSeat, keysOf } from '../../home/keys.ts';
import { createSigner } from '../../protocol/events.ts';
import { mintHost } from '../../protocol/mints.ts';
import { isWithin, realOrSame } from '../../platform/paths.ts';
import { Store } from '../../home/store/store.ts';
import type { Openers } from '../../home/vault/unlock.ts';
import { vaultFileOf } from '../../home/vault/vault-file.ts';
import type { ImportedSeat } from '../../api/views/key.ts';
import { createWallet } from '../../wallet/wallet.ts';
import { activateDraft, finishImport } from '../../home/archive/activate.ts';
import { draftFromArchive } from './from-archive.ts';
import { draftFromReference } from './from-reference.ts';
import { draftDir } from '../../home/archive/layout.ts';
import { whileReferenceIsStopped } from '../../home/archive/reference-home.ts';

export interface ImportOptions extends Openers {
  onProgress?: (line: string) => void;
}

type Drafted = Pick<ImportedSeat, 'from' | 'notes'> & { secretKey: Uint8Array };

/** Brings a seat from an archive or from the reference's home into a home that holds none. */
export async function importSeat(
  home: Home,
  named: string,
  options: ImportOptions = {},
): Promise<ImportedSeat> {
  const source = resolve(named);
  if (!existsSync(source)) throw new Problem('source_unreadable', `There is no ${source}.`);
  if (statSync(source).isDirectory()) {
    requireReferenceHome(source, home);
    return whileReferenceIsStopped(source, () =>
      bring(home, options, async (draft) => {
        const notes = draftFromReference(source, draft);
        return { from: 'reference', notes, secretKey: readKey(draft) };
      }),
    );
  }
  const { keychain, passphrase = noPassphrase } = options;
  return bring(home, options, async (draft) => {
    const opened = await draftFromArchive(source, draft, { keychain, passphrase });
    return { ...opened, from: opened.manifest.purpose };
  });
}

async function noPassphrase(): Promise<never> {
  throw new Problem('locked', 'The archive needs its passphrase.', {
    fix: 'Enter it in the app or at a terminal, or pass it with --passphrase-fd.',
  });
}

function requireReferenceHome(dir: string, home: Home): void {
  const source = homeAt(realpathSync(dir));
  if (existsSync(source.storeFile) || existsSync(vaultFileOf(source))) {
    throw new Problem('bad_source', `${dir} is a Boxseat home.`, {
      fix: 'Use it with --home, or run "boxseat move FILE" on it and import that file.',
    });
  }
  if (!existsSync(source.keyFile)) {
    throw new Problem('bad_source', `${dir} is not a maxplayer home: it has no key file.`);
  }
  if (isWithin(home.dir, dir) || isWithin(realOrSame(home.dir), source.dir)) {
    throw new Problem(
      'bad_source',
      `The new home would be inside ${dir}, which is left as it is.`,
      {
        fix: 'Choose another home with --home.',
      },
    );
  }
}

function requireVacant(home: Home): void {
  if (!holdsSeat(home)) return;
  throw new Problem('seat_exists', `${home.dir} already holds a seat, which was left as it is.`, {
    fix: 'Import into another home with --home, or rename that folder first.',
  });
}

async function bring(
  home: Home,
  options: ImportOptions,
  fill: (draft: Home) => Promise<Drafted>,
): Promise<ImportedSeat> {
  finishImport(home);
  requireVacant(home);
  const release = lockHome(home);
  const draft = homeAt(draftDir(home));
  try {
    requireVacant(home);
    rmSync(draft.dir, { recursive: true, force: true });
    mkdirSync(draft.dir, { mode: 0o700 });
    const { from, notes, secretKey } = await fill(draft);
    activateDraft(home);
    const { mints, totalSats } = await askMints(home, secretKey, options);
    const waiting = mints
      .filter(({ error }) => error)
      .map(
        ({ mint, error }) =>
          `${mintHost(mint)} is asked again at the next start. ${error?.sentence}`,
      );
    const { pubkey } = createSigner(secretKey);
    return {
      pubkey,
      npub: npubEncode(pubkey),
      from,
      totalSats,
      mints,
      notes: [...waiting, ...notes],
    };
  } catch (error) {
    throw explainDiskError(error, home.dir);
  } finally {
    rmSync(draft.dir, { recursive: true, force: true });
    release();
  }
}

async function askMints(home: Home, secretKey: Uint8Array, { onProgress }: ImportOptions) {
  const { config } = loadConfig(home);
  const store = new Store(home.storeFile);
  const parts = { store, clock: systemClock, log: silentLog, config: () => config };
  const wallet = createWallet({ ...parts, ...keysOf(home, secretKey) });
  try {
    onProgress?.('The seat is in place. Asking its mints for the balance.');
    const mints = await wallet.settleImport(({ mint, secretsChecked }) => {
      if (secretsChecked % 1000 > 0) return;
      onProgress?.(`${mintHost(mint)}: ${secretsChecked} secrets checked`);
    });
    return { mints, totalSats: wallet.balance().totalSats };
  } finally {
    await wallet.stop();
    store.close();
  }
}
