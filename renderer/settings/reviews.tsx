import { Group } from './group.tsx';
import { NumberSetting, SwitchSetting } from './setting-fields.tsx';

export function OfferReviews() {
  return (
    <Group title="Review of strangers’ offers">
      <SwitchSetting
        path="review.seller_offer"
        label="Ask the market’s reviewer first"
        hint="It rates a stranger’s task for prompt injection and theft of secrets. An unsafe one is skipped. This needs a market that has a reviewer."
      />
      <NumberSetting path="review.timeout_seconds" label="Wait for the reviewer" unit="seconds" />
      <SwitchSetting
        path="review.claim_if_silent"
        label="Claim when the reviewer is silent"
        hint="Otherwise such an offer waits for a verdict or for you, and another seller may take it."
      />
    </Group>
  );
}
