import './unlock.css';
import { LockKeyhole } from 'lucide-react';
import { useState } from 'react';
import { focusField } from '../settings/focus.ts';
import { SetAsideButton } from '../settings/move.tsx';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { TextField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { shortened } from '../ui/format.ts';
import { Page } from '../ui/layout.tsx';

export default function UnlockScreen() {
  const status = useQuery('keyStatus', []).data;
  const [passphrase, setPassphrase] = useState('');
  return (
    <Page title="Locked">
      <section className="card unlock stack" ref={focusField}>
        <header className="stack tight">
          <LockKeyhole />
          <h2>Unlock your seat</h2>
          <p className="soft">
            {status?.keychain && 'This computer’s keychain did not open it. '}
            The seat takes no work while it is locked.
          </p>
          {status?.npub && <code className="soft">{shortened(status.npub, 12)}</code>}
        </header>
        <Form
          submit="Unlock"
          buttons={<SetAsideButton kind="quiet">I have lost the passphrase…</SetAsideButton>}
          onSubmit={() => ask('unlock', passphrase)}
        >
          <TextField
            label="Passphrase"
            type="password"
            required
            value={passphrase}
            onChange={setPassphrase}
          />
        </Form>
      </section>
    </Page>
  );
}
