import type { OutputOf } from '../../preload/contract.ts';
import { useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { saveBackup } from '../state/files.ts';
import { tell } from '../state/toasts.ts';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { moment } from '../ui/format.ts';
import { Chip } from '../ui/status.tsx';
import { ActionRow, Group } from './group.tsx';
import { NewPassphraseDialog } from './passphrase-dialog.tsx';
import { ShowFile } from './show-file.tsx';

type KeyStatus = OutputOf<'keyStatus'>;

function Backup({ backedUpAt }: { backedUpAt?: number }) {
  const newMints = useSeat()?.mintsNotBackedUp ?? [];
  const state =
    newMints.length > 0 ? <Chip tone="warn">Out of date</Chip> : <Chip tone="good">Verified</Chip>;
  const reach =
    newMints.length > 0
      ? `It does not know ${newMints.join(' or ')}, and would miss the money there. Make a new one.`
      : 'It finds the whole balance, however old it is, until you add a mint.';
  return (
    <ActionRow
      name="Backup"
      chip={backedUpAt ? state : <Chip tone="warn">None yet</Chip>}
      hint={
        backedUpAt
          ? `Last made ${moment(backedUpAt)}. ${reach}`
          : 'One encrypted file with the key, the settings and the records. Without it, a lost disk is a lost balance.'
      }
    >
      <DialogButton
        kind={backedUpAt && newMints.length === 0 ? 'plain' : 'primary'}
        dialog={(onClose) => (
          <NewPassphraseDialog
            title="Back up this seat"
            submit="Choose where to save…"
            onChosen={saveBackup}
            onClose={onClose}
          >
            The file is encrypted with this passphrase, and read back before it counts. Keep it on
            another disk: whoever has both can spend your balance.
          </NewPassphraseDialog>
        )}
      >
        Back up…
      </DialogButton>
    </ActionRow>
  );
}

function howItOpens({ passphrase, keychain, hasKeychain }: KeyStatus): string {
  if (passphrase && keychain) {
    return 'This computer’s keychain opens the seat. The passphrase is for recovery and for the command line.';
  }
  if (passphrase)
    return 'No keychain holds it: without the plain key file, Boxseat asks for it at each start.';
  return hasKeychain
    ? 'Encrypts the key and the ecash. This computer’s keychain then opens the seat, and the passphrase recovers it.'
    : 'Encrypts the key and the ecash. This computer has no keychain, so Boxseat would ask for it at each start.';
}

function Passphrase({ status }: { status: KeyStatus }) {
  const isSet = status.passphrase;
  const choose = async (passphrase: string) => {
    await ask(isSet ? 'changePassphrase' : 'protectKey', passphrase);
    tell(isSet ? 'The passphrase is changed.' : 'The passphrase is set.');
  };
  const title = isSet ? 'Change the passphrase' : 'Set a passphrase';
  return (
    <ActionRow
      name="Passphrase"
      chip={isSet ? <Chip tone="good">Set</Chip> : <Chip>Not set</Chip>}
      hint={howItOpens(status)}
    >
      {isSet && (
        <DialogButton
          kind="quiet"
          dialog={(onClose) => (
            <Dialog
              title="Turn the passphrase off?"
              submit="Turn it off"
              danger
              onSubmit={() => ask('unprotectKey')}
              onClose={onClose}
            >
              <p>The key becomes a plain file again, which any program that you run can read.</p>
            </Dialog>
          )}
        >
          Turn off…
        </DialogButton>
      )}
      <DialogButton
        dialog={(onClose) => (
          <NewPassphraseDialog title={title} submit="Save" onChosen={choose} onClose={onClose}>
            {isSet
              ? 'Backups that you have made keep their own passphrases.'
              : 'The seat restarts while its records are encrypted. The plain key file stays until you remove it.'}
          </NewPassphraseDialog>
        )}
      >
        {isSet ? 'Change…' : 'Set a passphrase…'}
      </DialogButton>
    </ActionRow>
  );
}

function PlainKey({ status, backedUp }: { status: KeyStatus; backedUp: boolean }) {
  if (!status.plainKeyFile) {
    return (
      <ActionRow
        name="Plain key file"
        chip={<Chip tone="good">Removed</Chip>}
        hint="The key is stored only in encrypted form."
      />
    );
  }
  const lacking = [!backedUp && 'a backup', !status.passphrase && 'a passphrase'].filter(Boolean);
  const next = lacking.length
    ? `It can be removed once you have ${lacking.join(' and ')}.`
    : 'The passphrase protects nothing until you remove it.';
  return (
    <ActionRow
      name="Plain key file"
      chip={<Chip tone="warn">On disk</Chip>}
      hint={`Any program that you run can read it. ${next}`}
    >
      <ShowFile file="keyFile" kind="quiet">
        Show
      </ShowFile>
      <DialogButton
        disabled={lacking.length > 0}
        dialog={(onClose) => (
          <Dialog
            title="Remove the plain key file?"
            submit="Remove the file"
            danger
            onSubmit={() => ask('removePlainKey')}
            onClose={onClose}
          >
            <p>
              From then on only {status.keychain && 'the keychain, '}the passphrase or a backup
              opens this seat. Copies that your system’s own backups have made are not erased.
            </p>
          </Dialog>
        )}
      >
        Remove…
      </DialogButton>
    </ActionRow>
  );
}

/** It outlasts the seat's restart, so that a dialog can still show why a change failed. */
export function Protection({ status }: { status: KeyStatus }) {
  const backedUpAt = useSeat()?.backedUpAt;
  return (
    <Group title="Your key">
      <Backup backedUpAt={backedUpAt} />
      <Passphrase status={status} />
      <PlainKey status={status} backedUp={backedUpAt !== undefined} />
    </Group>
  );
}
