import { Bot, Rocket } from 'lucide-react';
import type { SeatOverview } from '../../preload/contract.ts';
import { PostTaskButton } from '../offers/post-task.tsx';
import { switchMarket } from '../shell/switch-market.ts';
import { go, useApp } from '../state/app.ts';
import { Button } from '../ui/button.tsx';
import { Card, Facts } from '../ui/layout.tsx';
import { Chip } from '../ui/status.tsx';

export function PracticeCard({ seat }: { seat: SeatOverview }) {
  const joined = useApp(({ overview }) => overview?.joined);
  return (
    <Card title="Practice market">
      <p className="soft">
        A relay, a git host, a mint and a buyer, all on this computer. The trades are real in every
        step, and the money is play money.
      </p>
      <Facts
        facts={{
          Agent: seat.scripted ? (
            <>
              <Chip tone="accent">Scripted</Chip> It follows a script and uses no model.
            </>
          ) : (
            `${seat.agents.map(({ id }) => id).join(', ')}. Its model’s costs are real.`
          ),
          Sandbox:
            seat.sandboxMode === 'none' ? (
              <Chip tone="warn">None</Chip>
            ) : (
              'Every job runs inside one.'
            ),
        }}
      />
      <div className="row wrapping">
        <PostTaskButton />
        <Button icon={Bot} onClick={() => go('settings', 'agents')}>
          {seat.scripted ? 'Use a real agent' : 'Change the agent'}
        </Button>
        {!joined && (
          <Button kind="primary" icon={Rocket} onClick={() => switchMarket('live')}>
            Sell for real
          </Button>
        )}
      </div>
    </Card>
  );
}
