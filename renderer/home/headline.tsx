import {
  CircleCheck,
  CirclePause,
  Hourglass,
  type LucideIcon,
  Pause,
  TriangleAlert,
} from 'lucide-react';
import type { EarningCode, Reason, RunState, SeatOverview } from '../../preload/contract.ts';
import { examine } from '../shell/no-seat.tsx';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { inPlainWords } from '../state/plain-words.ts';
import { Button } from '../ui/button.tsx';
import type { Tone } from '../ui/status.tsx';

interface Look {
  tone: Tone;
  icon: LucideIcon;
  /** For a reason whose own words are written for a log, or for config.toml. */
  plainly?: (reason: Pick<Reason, 'sentence' | 'fix'>) => Pick<Reason, 'sentence' | 'fix'>;
  remedy?: [words: string, action: () => unknown];
}

const resting = (remedy?: Look['remedy']): Look => ({ tone: 'neutral', icon: CirclePause, remedy });
const trouble = (...remedy: NonNullable<Look['remedy']>): Look => ({
  tone: 'warn',
  icon: TriangleAlert,
  remedy,
});

const LOOKS: Record<EarningCode | 'setup', Look> = {
  earning: { tone: 'good', icon: CircleCheck },
  starting: { tone: 'neutral', icon: Hourglass },
  setup: resting(['Continue set-up', () => go('setup')]),
  paused: resting(['Resume', () => ask('setPaused', false)]),
  draining: resting(),
  retired: resting(['Key and backup', () => go('settings', 'key')]),
  low_battery: resting(['Change the limit', () => go('settings', 'computer')]),
  loss_limit: resting(['See the losses', () => go('profit')]),
  no_rate: resting(['Enter a rate', () => go('settings', 'costs')]),
  usage_reserve: resting(['Change the reserve', () => go('settings', 'costs')]),
  outside_hours: resting(['Change the hours', () => go('settings', 'selling')]),
  relay_down: {
    ...trouble('Reconnect', () => ask('reconnect')),
    plainly: ({ sentence, fix = '' }) => ({
      sentence: 'The seat is not earning, because it cannot use its relay.',
      fix: `${sentence} ${fix}`,
    }),
  },
  remote_down: trouble('Check again', () => ask('reconnect')),
  mint_down: trouble('Check again', () => ask('reconnect')),
  sandbox_down: trouble('Check the sandbox', () => go('settings', 'sandbox')),
  not_linked: trouble('Link the account', () => go('settings', 'account')),
  no_agent: trouble('Set up an agent', () => go('settings', 'agents')),
  nobody_admitted: {
    ...trouble('Choose who may hire you', () => go('settings', 'buyers')),
    plainly: ({ sentence }) => ({ sentence }),
  },
  disk_unwritable: trouble('Run the doctor', examine),
  twin_seat: trouble('Run the doctor', examine),
};

const IN_SETUP = {
  code: 'setup',
  sentence: 'Your seat has not joined a market yet.',
  fix: 'Nothing is published before you go live.',
} as const;

export function PauseButton() {
  return (
    <Button icon={Pause} onClick={() => ask('setPaused', true)}>
      Pause
    </Button>
  );
}

/** Whether the seat is earning and, if not, why, with the button that fixes it. */
export function Headline({ state, seat }: { state: RunState; seat: SeatOverview }) {
  const reason = state === 'setup' ? IN_SETUP : seat.status.earning;
  const { tone, icon: Icon, remedy, plainly } = LOOKS[reason.code];
  const { sentence, fix } = plainly?.(reason) ?? reason;
  return (
    <section className={`card headline ${tone}`} aria-label="Earning" aria-live="polite">
      <Icon />
      <div className="grow">
        <h2>{inPlainWords(sentence)}</h2>
        {fix && <p className="soft">{inPlainWords(fix)}</p>}
      </div>
      {remedy && (
        <Button kind="primary" onClick={remedy[1]}>
          {remedy[0]}
        </Button>
      )}
    </section>
  );
}
