import { UsualJobCost } from '../profit/usual-job.tsx';
import { useSeat } from '../state/app.ts';
import { ReasonCallout } from '../ui/status.tsx';
import { Group } from './group.tsx';
import { OfferReviews } from './reviews.tsx';
import { ListSetting, NumberSetting, SwitchSetting, TextSetting } from './setting-fields.tsx';

export function Price() {
  return (
    <Group title="Price">
      <NumberSetting
        path="seller.rate_sats"
        label="Lowest price for a job"
        hint="Offers below it are skipped."
        unit="sats"
      />
      <UsualJobCost />
      <SwitchSetting
        path="seller.accept_free_jobs"
        label="Take free jobs"
        hint="They use your model and pay nothing."
      />
    </Group>
  );
}

export function Profile() {
  return (
    <Group title="Listing">
      <TextSetting
        path="profile.name"
        label="Name"
        hint="Everyone on the market can see it."
        placeholder="Made from your key if blank"
      />
      <TextSetting
        path="profile.about"
        label="About"
        lines={2}
        placeholder="Made from your agent and price if blank"
      />
    </Group>
  );
}

export function SellingSection() {
  return (
    <>
      <Price />
      <Profile />
      <Group title="Work">
        <NumberSetting
          path="seller.slots"
          label="Jobs at once"
          hint="Your own missions share these slots."
          unit="slots"
        />
        <SwitchSetting
          path="seller.contribution_enabled"
          label="Take changes to existing repositories"
        />
        <SwitchSetting
          path="seller.accept_unchecked_jobs"
          label="Take jobs whose checks cannot run here"
          hint="On wire v2 no buyer verifies declared checks. Such work goes out unchecked, and its mission says so."
        />
        <SwitchSetting
          path="seller.accept_media_jobs"
          label="Take image, audio, video and archive jobs"
          hint="The market’s reviewer cannot read such files, so the buyer has to pay by hand."
        />
        <TextSetting
          path="seller.working_hours"
          label="Working hours"
          hint="Local time, such as 09:00-17:30. Outside them the seat claims nothing, and finishes what it has."
          placeholder="Always"
        />
        <NumberSetting
          path="seller.min_time_left_secs"
          label="Least time before the deadline"
          hint="Offers with less are skipped. 0 takes any."
          unit="seconds"
        />
        <NumberSetting
          path="seller.job_timeout_secs"
          label="Longest time for a job"
          placeholder="Its deadline"
          unit="seconds"
        />
      </Group>
      <Group title="Sessions">
        <SwitchSetting
          path="seller.sessions"
          label="Let buyers reply to a delivery"
          hint="They pay the price again for each turn, and your agent can ask them a question."
        />
        <NumberSetting
          path="seller.session_idle_secs"
          label="Keep a session parked for"
          hint="Buyers expect 21,600, which is six hours. A parked session holds no slot."
          unit="seconds"
        />
      </Group>
    </>
  );
}

export function Admission() {
  const exposed = useSeat()?.agents.filter(({ credentialWarning }) => credentialWarning) ?? [];
  return (
    <Group title="Who may hire me">
      <ListSetting
        path="seller.accept_offers_only_from"
        label="Buyers I allow"
        hint="One npub or hex key on each line."
        placeholder="npub1…"
      />
      {exposed.map(({ id, credentialWarning }) => (
        <div key={id}>
          <ReasonCallout tone="warn" reason={credentialWarning} />
        </div>
      ))}
      <SwitchSetting
        path="seller.accept_open_targeted"
        label="Strangers who ask for me"
        hint="Anyone may send this seat a task, which runs in the sandbox."
      />
      <SwitchSetting
        path="seller.claim_open_pool"
        label="The open pool"
        hint="Compete for offers that name no seller."
      />
      <SwitchSetting
        path="seller.approve_first"
        label="Ask me first"
        hint="Each offer waits in Offers until you claim it."
      />
    </Group>
  );
}

export function BuyersSection() {
  return (
    <>
      <Admission />
      <OfferReviews />
      <Group title="Protection">
        <NumberSetting
          path="seller.max_unpaid_sats"
          label="Most that a stranger may owe"
          hint="Work is delivered before it is paid for. 0 means no cap."
          unit="sats"
        />
        <NumberSetting
          path="seller.max_unpaid_sats_strangers"
          label="Most that all strangers together may owe"
          hint="A new key costs a buyer nothing. 0 means no cap."
          placeholder="Three times the above"
          unit="sats"
        />
        <NumberSetting
          path="seller.max_unpaid_sats_named"
          label="Most that an allowed buyer may owe"
          hint="0 means no cap."
          unit="sats"
        />
        <ListSetting
          path="seller.blocked_buyers"
          label="Blocked buyers"
          hint="One npub or hex key on each line."
        />
      </Group>
    </>
  );
}
