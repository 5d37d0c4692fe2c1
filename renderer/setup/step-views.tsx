import { KeyRound } from 'lucide-react';
import { useDraft, useSaved } from '../settings/draft.ts';
import { Group } from '../settings/group.tsx';
import { MintsField, RelayField } from '../settings/market.tsx';
import { SandboxModeFields, SandboxResult } from '../settings/sandbox.tsx';
import { Admission, Price, Profile } from '../settings/selling.tsx';
import { NoSeat } from '../shell/no-seat.tsx';
import { useApp, useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { hostOf, sats, shortened } from '../ui/format.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { Callout, Empty, Loaded } from '../ui/status.tsx';

export function SeatStep() {
  const seat = useSeat();
  const state = useApp(({ overview }) => overview?.state);
  const homeDir = useDraft(({ saved }) => saved?.homeDir);
  if (seat) {
    return (
      <Card title="This seat">
        <Facts
          facts={{ 'Public key': <code>{seat.status.npub}</code>, Folder: <code>{homeDir}</code> }}
        />
      </Card>
    );
  }
  if (state !== 'setup') return <NoSeat />;
  return (
    <div className="card">
      <Empty icon={KeyRound} title="Create a new seat">
        Its key is made on this computer and kept in <code>{homeDir}</code>. Nothing is published
        until the last step.
      </Empty>
    </div>
  );
}

export function MarketStep() {
  return (
    <>
      <Group title="Market">
        <RelayField />
        <MintsField />
      </Group>
      <Profile />
    </>
  );
}

export function SandboxStep() {
  const query = useQuery('testSandbox', []);
  return (
    <Group title="Sandbox">
      <SandboxModeFields />
      <Loaded query={query}>{(test) => <SandboxResult test={test} />}</Loaded>
    </Group>
  );
}

export function TermsStep() {
  return (
    <>
      <Price />
      <Admission />
    </>
  );
}

export function LiveStep() {
  const seat = useSeat();
  const relay = String(useSaved('relay_url'));
  if (!seat) return <NoSeat />;
  const { listing, npub } = seat.status;
  const buyers = [
    { open: 'Anyone who asks for you', named: 'Buyers you allow', closed: '' }[
      listing.admitsTargeted
    ],
    listing.admitsPool && 'The open pool',
  ].filter(Boolean);
  return (
    <>
      <Card title="Your seat">
        <Facts
          facts={{
            Name: listing.name,
            'Public key': <code>{shortened(npub, 12)}</code>,
            Relay: hostOf(relay),
            'Paid at': listing.mints.map(hostOf).join(', '),
            Agents: seat.agents.map(({ id }) => id).join(', '),
            Price: `From ${sats(listing.rateSats)} a job`,
            'Hired by': buyers.join('; ') || 'Nobody yet',
          }}
        />
      </Card>
      <Callout
        tone="warn"
        action={<Button onClick={() => ask('showFile', 'keyFile')}>Show the key file</Button>}
      >
        Your key is your money. Keep a copy of it somewhere safe: with it, the balance can be
        restored on any computer.
      </Callout>
    </>
  );
}
