import type { ReactNode } from 'react';
import { useApp } from '../state/app.ts';
import { count } from '../ui/format.ts';
import { Callout } from '../ui/status.tsx';

/** So that a change of protocol never looks like a quiet market. */
export function UnreadableOffers({ action }: { action: ReactNode }) {
  const unreadable = useApp(({ overview }) => overview?.seat?.status.unreadableOffers);
  if (!unreadable) return null;
  return (
    <Callout tone="warn" action={action}>
      Boxseat could not read {count(unreadable, 'offer')}. If this number grows, the market may have
      moved to a newer protocol.
    </Callout>
  );
}
