import { useState } from 'react';
import type { RestoreResult } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { wordsFor } from '../state/plain-words.ts';
import { useQuery } from '../state/use-query.ts';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { hostOf, sats } from '../ui/format.ts';
import { Callout } from '../ui/status.tsx';

export function Restore({ onClose }: Closable) {
  const progress = useQuery('progress', ['progress']).data?.restore;
  const [results, setResults] = useState<RestoreResult[]>();
  const finished = results?.every(({ error }) => !error);
  return (
    <Dialog
      title="Restore from your key"
      submit={finished ? undefined : 'Restore'}
      onSubmit={async () => setResults(await ask('restoreWallet'))}
      onClose={onClose}
    >
      <p>
        Boxseat asks each of your mints for money that belongs to this seat’s key and is missing
        here. It spends nothing.
      </p>
      {progress && <output className="soft figure">{progress}</output>}
      {results?.map(({ mint, foundSats, error }) => (
        <Callout key={mint} tone={error ? 'bad' : 'good'}>
          <strong>{hostOf(mint)}:</strong> {foundSats > 0 && `Found ${sats(foundSats)}. `}
          {error
            ? `The restore did not finish. ${wordsFor(error)}`
            : foundSats === 0 && 'Nothing was missing.'}
        </Callout>
      ))}
    </Dialog>
  );
}
