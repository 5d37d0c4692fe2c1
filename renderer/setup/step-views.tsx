import { KeyRound, ShieldCheck } from 'lucide-react';
import { WizardGuards } from '../profit/wizard-guards.tsx';
import { saveEdits, useDraft, useSaved } from '../settings/draft.ts';
import { Group } from '../settings/group.tsx';
import { SeatSources } from '../settings/import.tsx';
import { useKeyStatus } from '../settings/key.tsx';
import { MintsField, RelayField } from '../settings/market.tsx';
import { SetAsideButton } from '../settings/move.tsx';
import { Protection } from '../settings/protection.tsx';
import { SandboxModeFields, SandboxResult } from '../settings/sandbox.tsx';
import { Admission, Price, Profile } from '../settings/selling.tsx';
import { ToolchainsSection } from '../settings/toolchains.tsx';
import { NoSeat } from '../shell/no-seat.tsx';
import { useApp, useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { hostOf, sats, shortened } from '../ui/format.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { Callout, Empty, Loaded } from '../ui/status.tsx';

export function SeatStep() {
  const query = useKeyStatus();
  const failure = useApp(({ overview }) => overview?.failure);
  const balance = useSeat()?.balanceSats;
  const folder = <code>{useDraft(({ saved }) => saved?.homeDir)}</code>;
  return (
    <Loaded query={query}>
      {({ hasSeat, npub }) => (
        <>
          {failure && <NoSeat />}
          {hasSeat ? (
            <Card
              title="This seat"
              actions={<SetAsideButton kind="quiet">Use another…</SetAsideButton>}
            >
              <Facts
                facts={{
                  'Public key': npub && <code>{npub}</code>,
                  Folder: folder,
                  Balance: balance !== undefined && sats(balance),
                }}
              />
            </Card>
          ) : (
            <div className="card">
              <Empty icon={KeyRound} title="Create a new seat">
                Its key is made on this computer and kept in {folder}. Nothing is published until
                the last step.
              </Empty>
            </div>
          )}
          <SeatSources vacant={!hasSeat} />
        </>
      )}
    </Loaded>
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
  const edited = useDraft(({ edits }) =>
    Object.keys(edits).some((path) => /^sandbox\b/.test(path)),
  );
  return (
    <>
      <Group
        title="Sandbox"
        actions={
          <Button icon={ShieldCheck} onClick={testAgain}>
            {edited ? 'Save and test' : 'Test again'}
          </Button>
        }
      >
        <SandboxModeFields />
        {!edited && <Loaded query={query}>{(test) => <SandboxResult test={test} />}</Loaded>}
      </Group>
      <ToolchainsSection />
    </>
  );
}

/** The result is that of a seat that has just opened, so it also sees what was installed since. */
async function testAgain(): Promise<void> {
  await saveEdits();
  await ask('restart');
}

export function BackupStep() {
  return <Loaded query={useKeyStatus()}>{(status) => <Protection status={status} />}</Loaded>;
}

export function TermsStep() {
  return (
    <>
      <Price />
      <WizardGuards />
      <Admission />
    </>
  );
}

export function LiveStep() {
  const seat = useSeat();
  const relay = String(useSaved('relay_url'));
  const account = useQuery('account', ['account']).data;
  if (!seat) return <NoSeat />;
  const { listing, npub } = seat.status;
  const buyers = [
    { open: 'Anyone who asks for you', named: 'Buyers you allow', closed: '' }[
      listing.admitsTargeted
    ],
    listing.admitsPool && 'The open pool',
  ].filter(Boolean);
  const concerns = [
    buyers.length === 0 && 'Nobody can hire you yet. Go back to “Price and buyers” to change that.',
    !seat.backedUpAt && 'The seat has no backup. If this disk is lost, so is its balance.',
    seat.hosted &&
      account !== undefined &&
      !account?.linked &&
      'The account is not linked, and the relay lets you in only once it is.',
  ];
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
            Account: account?.linked && account.email,
          }}
        />
      </Card>
      {concerns.filter(Boolean).map((concern) => (
        <Callout key={String(concern)} tone="warn">
          {concern}
        </Callout>
      ))}
    </>
  );
}
