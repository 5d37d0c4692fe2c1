import { type ReactNode, useState } from 'react';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';

interface Props extends Closable {
  title: string;
  submit: string;
  danger?: boolean;
  /** False keeps the dialog open, as when the choice of a file was cancelled. */
  onChosen: (passphrase: string) => Promise<boolean | void>;
  children: ReactNode;
}

export function NewPassphraseDialog({ onChosen, children, ...dialog }: Props) {
  const [passphrase, setPassphrase] = useState('');
  const [repeated, setRepeated] = useState('');
  const choose = async () => {
    if (passphrase !== repeated) throw new Error('The two passphrases differ.');
    if ((await onChosen(passphrase)) !== false) dialog.onClose();
  };
  return (
    <Dialog {...dialog} onSubmit={choose}>
      <p className="soft">{children}</p>
      <TextField
        label="Passphrase"
        hint="Four or more unrelated words are best. Nobody can recover it for you."
        type="password"
        required
        value={passphrase}
        onChange={setPassphrase}
      />
      <TextField
        label="Once more"
        type="password"
        required
        value={repeated}
        onChange={setRepeated}
      />
    </Dialog>
  );
}
