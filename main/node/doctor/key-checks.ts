import { existsSync } from 'node:fs';
import { npubEncode } from 'nostr-tools/nip19';
import { BACKED_UP_AT, mintsMissingFromBackup } from '../../home/archive/last-backup.ts';
import type { Assembly } from '../assemble.ts';
import { vaultFileOf } from '../../home/vault/vault-file.ts';
import { type Check, type Finding, pass, warn } from './check.ts';

export function keyChecks(node: Assembly): Check[] {
  return [
    { id: 'key', run: () => checkKey(node), remedy: 'back_up', provenAtStart: true },
    { id: 'backup', run: () => checkBackup(node), remedy: 'back_up' },
  ];
}

function checkKey({ home, signer, isPractice }: Assembly): Finding {
  if (isPractice || !existsSync(home.keyFile))
    return pass(`The seat is ${npubEncode(signer.pubkey)}.`);
  return warn({
    sentence: 'The key is a plain file, which any program that you run can read.',
    fix: existsSync(vaultFileOf(home))
      ? 'After a backup, remove the plain file in Settings or with "boxseat key remove-plain".'
      : 'Protect it with a passphrase in Settings, or with "boxseat key protect".',
  });
}

function checkBackup({ store, config, isPractice }: Assembly): Finding {
  if (isPractice) return pass('Play money needs no backup.');
  const at = store.fact<number>(BACKED_UP_AT);
  const missing = mintsMissingFromBackup(store, config());
  if (missing.length > 0) {
    return warn({
      sentence: `The last backup does not know ${missing.join(' or ')}, so restoring it would miss the money there.`,
      fix: 'Make a new backup in Settings, or run "boxseat export FILE".',
    });
  }
  if (at) return pass(`Last backed up on ${new Date(at).toISOString().slice(0, 10)}.`);
  return warn({
    sentence: 'The seat has no backup. If this disk is lost, so is its balance.',
    fix: 'Back it up in Settings, or run "boxseat export FILE".',
  });
}
