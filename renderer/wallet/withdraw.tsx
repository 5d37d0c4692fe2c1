import { useState } from 'react';
import type { MintBalance, WithdrawalQuote } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { hostOf, sats, shortened } from '../ui/format.ts';
import { Facts } from '../ui/layout.tsx';
import { Callout } from '../ui/status.tsx';
import { Countdown, useIsBefore } from '../ui/time.tsx';
import { optionalSats } from '../ui/typed-values.ts';
import { MintField } from './mint-field.tsx';
import { tellOutcome } from './outcome.ts';

interface ConfirmProps extends Closable {
  quote: WithdrawalQuote;
  onRequote: () => Promise<void>;
  onBack: () => void;
}

function Confirm({ quote, onRequote, onBack, onClose }: ConfirmProps) {
  // The seat takes a quote once, whatever comes of the payment.
  const [used, setUsed] = useState(false);
  const payable = useIsBefore(quote.expiresAt) && !used;
  const pay = async () => {
    try {
      tellOutcome(await ask('withdraw', quote.id), 'Withdrew');
      onClose();
    } finally {
      setUsed(true);
    }
  };
  return (
    <Dialog
      title="Confirm the withdrawal"
      submit={payable ? `Pay ${sats(quote.sats)}` : 'Get a new quote'}
      buttons={<Button onClick={onBack}>Back</Button>}
      onSubmit={payable ? pay : onRequote}
      onClose={onClose}
    >
      <Facts
        facts={{
          To: shortened(quote.destination, 32),
          'They get': <strong>{sats(quote.sats)}</strong>,
          'Fees, at most': sats(quote.maxFeeSats),
          From: hostOf(quote.mint),
          'This quote': used ? 'Used' : <Countdown to={quote.expiresAt} />,
        }}
      />
      {quote.notice && <Callout tone="warn">{quote.notice}</Callout>}
      <p className="soft">What the fees do not use comes back. A payment cannot be undone.</p>
    </Dialog>
  );
}

export function Withdraw({ mints, onClose }: Closable & { mints: MintBalance[] }) {
  const [to, setTo] = useState('');
  const [amount, setAmount] = useState('');
  const [mint, setMint] = useState('');
  const [quote, setQuote] = useState<WithdrawalQuote>();

  const getQuote = async () =>
    setQuote(
      await ask('quoteWithdrawal', { to, sats: optionalSats(amount), mint: mint || undefined }),
    );
  if (quote) {
    return (
      // A new dialog starts on Cancel, so that a second Enter does not pay.
      <Confirm
        key={quote.id}
        quote={quote}
        onRequote={getQuote}
        onBack={() => setQuote(undefined)}
        onClose={onClose}
      />
    );
  }
  return (
    <Dialog
      title="Withdraw over Lightning"
      submit="Get a quote"
      onSubmit={getQuote}
      onClose={onClose}
    >
      <TextField
        label="Lightning address or invoice"
        placeholder="you@example.com or lnbc…"
        required
        value={to}
        onChange={setTo}
      />
      <TextField
        label="Amount"
        hint="Leave it blank for an invoice, or to send everything to an address."
        unit="sats"
        value={amount}
        onChange={setAmount}
      />
      <MintField mints={mints} value={mint} onChange={setMint} />
    </Dialog>
  );
}
