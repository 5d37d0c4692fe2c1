import { usePractising } from '../state/app.ts';
import { Callout } from '../ui/status.tsx';
import { Group } from './group.tsx';
import { OutdatedBackup } from './outdated-backup.tsx';
import { ListSetting, NumberSetting, TextSetting } from './setting-fields.tsx';

export function RelayField() {
  return (
    <TextSetting
      path="relay_url"
      label="Relay"
      hint="The server where buyers and sellers meet."
      code
    />
  );
}

export function MintsField() {
  return (
    <ListSetting
      path="accepted_mints"
      label="Mints that buyers may pay at"
      hint="One address on each line. A mint holds the bitcoin behind your balance, so name only those that you trust."
    />
  );
}

export function MoneySection() {
  const practising = usePractising();
  return (
    <>
      <OutdatedBackup />
      {practising ? (
        <Callout tone="neutral">The practice seat is paid at its own mint, in play money.</Callout>
      ) : (
        <Group title="Mints">
          <MintsField />
          <ListSetting
            path="extra_mints"
            label="Other mints"
            hint="The wallet uses and restores from these, but buyers are not offered them."
          />
        </Group>
      )}
      <Group title="Automatic withdrawal">
        <TextSetting
          path="wallet.sweep_to"
          label="Lightning address"
          hint="Leave it blank to withdraw only by hand."
          placeholder="you@example.com"
        />
        <NumberSetting
          path="wallet.sweep_above_sats"
          label="When the balance is above"
          unit="sats"
        />
      </Group>
    </>
  );
}

export function MarketSection() {
  const practising = usePractising();
  return (
    <>
      {practising ? (
        <Callout tone="neutral">
          The practice seat uses a relay and a git host inside this app.
        </Callout>
      ) : (
        <Group title="Addresses">
          <RelayField />
          <TextSetting
            path="seller.git_remote"
            label="Repository for deliveries"
            placeholder="Your repository on the relay’s git host"
            code
          />
        </Group>
      )}
      <Group title="Timing">
        <NumberSetting
          path="seller.offer_backfill_secs"
          label="Look back for offers at start"
          unit="seconds"
        />
        <NumberSetting
          path="seller.max_offer_age_secs"
          label="Oldest offer to claim"
          unit="seconds"
        />
        <NumberSetting
          path="seller.claim_award_timeout_secs"
          label="Wait for an award"
          hint="Then the claim is released and its slot is free."
          unit="seconds"
        />
        <NumberSetting
          path="seller_heartbeat.interval_secs"
          label="Time between heartbeats"
          unit="seconds"
        />
      </Group>
    </>
  );
}
