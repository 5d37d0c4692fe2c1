import { go, useSeat } from '../state/app.ts';
import { Button } from '../ui/button.tsx';
import { hostOf } from '../ui/format.ts';
import { Callout } from '../ui/status.tsx';

export function OutdatedBackup() {
  const mints = useSeat()?.mintsNotBackedUp ?? [];
  if (mints.length === 0) return null;
  return (
    <Callout
      tone="warn"
      action={<Button onClick={() => go('settings', 'key')}>Make a new one</Button>}
    >
      <strong>Your backup is out of date.</strong> It would miss the money at{' '}
      {mints.map(hostOf).join(' and ')}.
    </Callout>
  );
}
