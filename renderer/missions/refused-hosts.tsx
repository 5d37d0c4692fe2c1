import { useState } from 'react';
import type { RefusedHost } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { Callout } from '../ui/status.tsx';

function Refused({ host, port, why }: RefusedHost) {
  const [isAllowed, setAllowed] = useState(false);
  const address = `${host}:${port}`;
  const allow = () => ask('allowHost', { host, port, why }).then(() => setAllowed(true));
  const confirm = (onClose: Closable['onClose']) => (
    <Dialog
      title={`Open ${address} to jobs?`}
      submit="Allow it"
      danger
      onSubmit={() => allow().then(onClose)}
      onClose={onClose}
    >
      <p>
        It is a service on this computer or your own network. Every job could then use it, a
        stranger’s too, and the job itself chose this address. Allow it only if it is a package
        mirror that you know.
      </p>
    </Dialog>
  );
  const button =
    why === 'private' ? (
      <DialogButton label={`Allow ${address}`} dialog={confirm}>
        Allow…
      </DialogButton>
    ) : (
      <Button label={`Allow ${address}`} onClick={allow}>
        Allow
      </Button>
    );
  return (
    <Callout tone={isAllowed ? 'good' : 'warn'} action={!isAllowed && button}>
      {isAllowed ? 'Every job may now reach ' : 'The sandbox refused a request to '}
      <code>{address}</code>.
    </Callout>
  );
}

export function RefusedHosts({ hosts }: { hosts: RefusedHost[] }) {
  return hosts.map((refused) => <Refused key={`${refused.host} ${refused.port}`} {...refused} />);
}
