import '../settings/settings.css';
import { Check } from 'lucide-react';
import { useState } from 'react';
import type { Overview, SeatOverview } from '../../preload/contract.ts';
import { saveEdits } from '../settings/draft.ts';
import { useApp } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/form.tsx';
import { Page } from '../ui/layout.tsx';
import { Loaded } from '../ui/status.tsx';
import { type Step, STEPS } from './steps.ts';

const stepsFor = (seat?: SeatOverview) =>
  STEPS.filter(({ needed }) => !seat || (needed?.(seat) ?? true));

/** The place is saved at each move, so that set-up resumes after a restart. */
const moveTo = (step?: Step) => step && ask('savePreferences', { setupStep: step.id });

async function advance(step: Step): Promise<void> {
  await saveEdits();
  const overview = await ask('overview');
  await step.finish?.(overview);
  await moveTo(stepsFor(overview.seat).find((other) => STEPS.indexOf(other) > STEPS.indexOf(step)));
}

function Wizard({ overview, stepId }: { overview: Overview; stepId: string }) {
  // The list of steps holds still while the seat restarts.
  const [lastSeat, setLastSeat] = useState(overview.seat);
  if (overview.seat && overview.seat !== lastSeat) setLastSeat(overview.seat);
  const steps = stepsFor(lastSeat);
  const saved = STEPS.findIndex(({ id }) => id === stepId);
  const at = steps.findIndex((step) => STEPS.indexOf(step) >= saved);
  const step = steps[at];
  if (!step) return null;
  return (
    <div className="split form-page">
      <nav className="subnav" aria-label="Steps">
        {steps.map((other, index) => (
          <button
            key={other.id}
            type="button"
            className="nav-item"
            aria-current={index === at ? 'step' : undefined}
            disabled={index > at}
            onClick={() => void moveTo(other)}
          >
            <span className="step-mark">{index < at ? <Check /> : index + 1}</span> {other.name}
          </button>
        ))}
      </nav>
      <Form
        key={step.id}
        submit={step.action?.(overview) ?? 'Continue'}
        buttons={at > 0 && <Button onClick={() => moveTo(steps[at - 1])}>Back</Button>}
        onSubmit={() => advance(step)}
      >
        <div>
          <h2 className="step-title" tabIndex={-1} ref={focus}>
            {step.title}
          </h2>
          <p className="soft">{step.intro}</p>
        </div>
        <step.View />
      </Form>
    </div>
  );
}

/** Each step starts at its title, for the keyboard and for a screen reader. */
function focus(title: HTMLElement | null): void {
  title?.focus({ focusVisible: false });
}

export default function SetupScreen() {
  const overview = useApp((app) => app.overview);
  const query = useQuery('preferences', ['preferences']);
  return (
    <Page
      title="Set up to sell"
      flush
      actions={<span className="soft">You can leave and resume at any step.</span>}
    >
      <Loaded query={query}>
        {({ setupStep }) => overview && <Wizard overview={overview} stepId={setupStep} />}
      </Loaded>
    </Page>
  );
}
