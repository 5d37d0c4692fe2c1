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
import { Callout, Loaded } from '../ui/status.tsx';
import { type Step, STEPS } from './steps.ts';

const stepsFor = (seat?: SeatOverview) =>
  STEPS.filter(({ needed }) => !seat || (needed?.(seat) ?? true));

/** The place is saved at each move, so that set-up resumes after a restart. */
const moveTo = (step?: Step) => step && ask('savePreferences', { setupStep: step.id });

/** Says whether the step let the operator go on. */
async function advance(step: Step): Promise<boolean> {
  await saveEdits();
  await step.finish?.(await ask('overview'));
  const overview = await ask('overview');
  if (step.lack?.(overview)) return false;
  await moveTo(stepsFor(overview.seat).find((next) => STEPS.indexOf(next) > STEPS.indexOf(step)));
  return true;
}

function StepForm({
  step,
  previous,
  overview,
}: {
  step: Step;
  previous?: Step;
  overview: Overview;
}) {
  const [held, setHeld] = useState(false);
  const lack = held && step.lack?.(overview);
  return (
    <Form
      submit={step.action?.(overview) ?? 'Continue'}
      buttons={previous && <Button onClick={() => moveTo(previous)}>Back</Button>}
      onSubmit={async () => setHeld(!(await advance(step)))}
    >
      <div>
        <h2 className="step-title" tabIndex={-1} ref={focus}>
          {step.title}
        </h2>
        <p className="soft">{step.intro}</p>
      </div>
      {lack && <Callout tone="bad">{lack}</Callout>}
      <step.View />
    </Form>
  );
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
      <StepForm key={step.id} step={step} previous={steps[at - 1]} overview={overview} />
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
