import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApp } from '../state/app.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { Callout } from '../ui/status.tsx';

function Banner({ seat, total, action }: { seat: string; total: number; action: ReactNode }) {
  const newest = useQuery('offers', ['offers'], { verdict: 'unreadable', limit: 1 }).data?.[0];
  const storageKey = `unreadable offer seen by ${seat}`;
  const [seen, setSeen] = useState(() => localStorage.getItem(storageKey));
  if (!newest || newest.id === seen) return null;
  const dismiss = () => {
    localStorage.setItem(storageKey, newest.id);
    setSeen(newest.id);
  };
  return (
    <Callout
      tone="warn"
      action={
        <>
          {action}
          <Button kind="quiet" icon={X} label="Dismiss until the next one" onClick={dismiss} />
        </>
      }
    >
      Boxseat could not read {count(total, 'offer')}. If this number grows, the market may have
      moved to a newer protocol.
    </Callout>
  );
}

/** So that a change of protocol never looks like a quiet market. */
export function UnreadableOffers({ action }: { action: ReactNode }) {
  const total = useApp(({ overview }) => overview?.seat?.status.unreadableOffers);
  const seat = useApp(({ overview }) => overview?.seat?.status.pubkey);
  return total && seat ? <Banner key={seat} seat={seat} total={total} action={action} /> : null;
}
