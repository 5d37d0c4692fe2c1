import { ExternalLink, Link2, Link2Off } from 'lucide-react';
import { useState } from 'react';
import type { Terms } from '../../preload/contract.ts';
import { useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { tell } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { count } from '../ui/format.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { Chip, Empty, Loaded } from '../ui/status.tsx';
import { focusField } from './focus.ts';

function Conditions({ terms }: { terms: Terms }) {
  return (
    <>
      <ul className="bullets">
        {terms.notices.map((notice) => (
          <li key={notice}>{notice}</li>
        ))}
      </ul>
      <div className="row">
        <Button icon={ExternalLink} onClick={() => ask('openLink', terms.termsUrl)}>
          Read the Terms
        </Button>
        <Button icon={ExternalLink} onClick={() => ask('openLink', terms.privacyUrl)}>
          Read the privacy notice
        </Button>
      </div>
    </>
  );
}

/** Entering the code accepts the Terms, so they stay in view until it has been entered. */
function LinkDialog({ onClose }: Closable) {
  const query = useQuery('accountTerms', []);
  const [email, setEmail] = useState('');
  const [label, setLabel] = useState('Boxseat');
  const [code, setCode] = useState('');
  const [sent, setSent] = useState<string>();
  const terms = query.data;

  const sendCode = async () => {
    if (!terms) return;
    const { expiresInSecs } = await ask('requestLinkCode', { email, label, terms });
    setSent(
      `Six digits, sent to ${email}. It lasts ${count(Math.round(expiresInSecs / 60), 'minute')}.`,
    );
  };
  const confirm = async () => {
    await ask('confirmLinkCode', code);
    onClose();
    tell('Your seat is linked.');
  };
  const step = sent
    ? {
        submit: 'Accept the Terms and link',
        onSubmit: confirm,
        buttons: <Button onClick={() => setSent(undefined)}>Back</Button>,
      }
    : {
        submit: terms && 'Email me a code',
        onSubmit: sendCode,
        buttons: terms && (
          <Button onClick={() => setSent('The six digits from the email.')}>I have a code</Button>
        ),
      };

  return (
    <Dialog title="Link this seat to your email" wide {...step} onClose={onClose}>
      <Loaded query={query}>{(shown) => <Conditions terms={shown} />}</Loaded>
      {terms && !sent && (
        <>
          <TextField label="Email" type="email" required value={email} onChange={setEmail} />
          <TextField
            label="A name for this seat"
            hint="It tells your seats apart in your account."
            required
            value={label}
            onChange={setLabel}
          />
        </>
      )}
      {sent && (
        <div ref={focusField}>
          <TextField label="Code" hint={sent} code required value={code} onChange={setCode} />
        </div>
      )}
    </Dialog>
  );
}

function HostedAccount() {
  const query = useQuery('account', ['account']);
  return (
    <Card
      title="Account"
      actions={<Button onClick={() => ask('refreshAccount')}>Check again</Button>}
    >
      <Loaded query={query}>
        {(account) => {
          if (!account?.linked) {
            return (
              <Empty
                icon={Link2}
                title="This seat is not linked"
                action={
                  <DialogButton
                    kind="primary"
                    dialog={(onClose) => <LinkDialog onClose={onClose} />}
                  >
                    Link the account…
                  </DialogButton>
                }
              >
                The hosted market admits only seats that are linked to an email address. You see its
                Terms and its fee first.
              </Empty>
            );
          }
          const subscribed = account.marketing === 'subscribed';
          return (
            <Facts
              facts={{
                Email: account.email,
                'Seat’s name': account.label,
                Relay:
                  account.member === 'added' ? (
                    <Chip tone="good">Admitted</Chip>
                  ) : (
                    <Chip tone="warn">Not admitted yet</Chip>
                  ),
                'Terms accepted': account.termsVersion,
                'Product news': (
                  <span className="row">
                    {subscribed ? 'Subscribed' : 'Not subscribed'}
                    <Button onClick={() => ask('setProductNews', !subscribed)}>
                      {subscribed ? 'Unsubscribe' : 'Subscribe'}
                    </Button>
                  </span>
                ),
              }}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}

export function AccountSection() {
  if (useSeat()?.hosted) return <HostedAccount />;
  return (
    <div className="card">
      <Empty icon={Link2Off} title="No account is needed">
        Only a live seat on the hosted market is linked to an email address and pays a platform fee.
      </Empty>
    </div>
  );
}
