import { useState } from 'react';
import type { MintBalance, Reason } from '../../preload/contract.ts';
import { ask, reasonOf } from '../state/bridge.ts';
import { tell } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { CopyButton } from '../ui/button.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { sats } from '../ui/format.ts';
import { Callout, Loaded } from '../ui/status.tsx';
import { requireWhole } from '../ui/typed-values.ts';
import { MintField } from './mint-field.tsx';
import { tellOutcome } from './outcome.ts';

export function SentToken({ transferId, onClose }: Closable & { transferId: number }) {
  const query = useQuery('sentToken', [], transferId);
  return (
    <Dialog
      title="Your token"
      buttons={query.data && <CopyButton text={query.data} label="Copy the token" showLabel />}
      onClose={onClose}
    >
      <Callout tone="warn">
        Whoever has this text has the money. Until it is claimed, you can take it back under
        Transfers.
      </Callout>
      <Loaded query={query}>
        {(token) => (
          <TextField label="Cashu token" code lines={7} value={token} onChange={() => {}} />
        )}
      </Loaded>
    </Dialog>
  );
}

export function Send({ mints, onClose }: Closable & { mints: MintBalance[] }) {
  const [amount, setAmount] = useState('');
  const [mint, setMint] = useState('');
  const [transferId, setTransferId] = useState<number>();
  const [feeWarning, setFeeWarning] = useState<string>();
  if (transferId !== undefined) return <SentToken transferId={transferId} onClose={onClose} />;

  const send = async () => {
    const { transfer } = await ask('sendToken', {
      sats: requireWhole(amount, 'The amount'),
      mint: mint || undefined,
      spendOwedFee: !!feeWarning,
    });
    if (transfer.state === 'unclaimed') {
      tell(`Made a token for ${sats(transfer.sats)}. It is kept under Transfers.`);
      return setTransferId(transfer.id);
    }
    tellOutcome(transfer, 'Sent');
    onClose();
  };
  const sendOrWarn = () =>
    send().catch((error: unknown) => {
      if (reasonOf(error).code !== 'fee_owed') throw error;
      setFeeWarning(reasonOf(error).sentence);
    });
  const edit = (set: (typed: string) => void) => (typed: string) => {
    set(typed);
    setFeeWarning(undefined);
  };
  return (
    <Dialog
      title="Send a Cashu token"
      submit={feeWarning ? 'Make it anyway' : 'Make the token'}
      onSubmit={sendOrWarn}
      onClose={onClose}
    >
      <TextField
        label="Amount"
        hint="A token is text that any Cashu wallet can redeem."
        unit="sats"
        required
        value={amount}
        onChange={edit(setAmount)}
      />
      <MintField mints={mints} value={mint} onChange={edit(setMint)} />
      {feeWarning && <Callout tone="warn">{feeWarning}</Callout>}
    </Dialog>
  );
}

export function Receive({ onClose }: Closable) {
  const [token, setToken] = useState('');
  const [unknownMint, setUnknownMint] = useState<Reason>();

  const receive = async () => {
    try {
      tellOutcome(await ask('receiveToken', { token, trustMint: !!unknownMint }), 'Received');
      onClose();
    } catch (error) {
      if (reasonOf(error).code !== 'mint_unknown') throw error;
      setUnknownMint(reasonOf(error));
    }
  };
  const edit = (typed: string) => {
    setToken(typed);
    setUnknownMint(undefined);
  };
  return (
    <Dialog
      title="Receive a Cashu token"
      submit={unknownMint ? 'Trust this mint and receive' : 'Receive'}
      onSubmit={receive}
      onClose={onClose}
    >
      <TextField
        label="Token"
        placeholder="cashuB…"
        code
        lines={5}
        required
        value={token}
        onChange={edit}
      />
      {unknownMint && (
        <Callout tone="warn">
          {unknownMint.sentence} The money is only as good as that mint.
        </Callout>
      )}
    </Dialog>
  );
}
