import { usePractising } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { tell } from '../state/toasts.ts';
import { Button } from '../ui/button.tsx';
import { Callout } from '../ui/status.tsx';
import { saveEdits } from './draft.ts';
import { ActionRow, Group } from './group.tsx';
import { NumberSetting, SwitchSetting, TextSetting } from './setting-fields.tsx';

async function sendTest(): Promise<void> {
  await saveEdits();
  await ask('testAlert');
  tell('The webhook took a test alert.');
}

export function AlertsSection() {
  if (usePractising()) return <Callout tone="neutral">The practice seat sends no alerts.</Callout>;
  return (
    <Group title="Alerts on your phone">
      <TextSetting
        path="alerts.webhook_url"
        label="Webhook"
        hint="An ntfy topic, or any address that takes plain text. It is told when the seat stops earning, an offer awaits your approval or a job fails, and never what a task says. Leave it blank to send nothing."
        placeholder="https://ntfy.sh/a-name-nobody-can-guess"
        code
      />
      <SwitchSetting
        path="alerts.daily_summary"
        label="Daily summary"
        hint="Yesterday’s paid jobs, and the sats that you kept."
      />
      <NumberSetting
        path="alerts.summary_hour"
        label="Send the summary at"
        hint="From 0 to 23, by the seat’s clock."
        unit="o’clock"
      />
      <ActionRow name="Try it" hint="Saves your changes, and sends one alert.">
        <Button onClick={sendTest}>Send a test</Button>
      </ActionRow>
    </Group>
  );
}
