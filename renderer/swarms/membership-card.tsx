import type { SwarmJobView, SwarmMembership } from '../../preload/contract.ts';
import { buyerName, buyerRecord } from '../offers/offer-words.tsx';
import { usePractising } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { wordsFor } from '../state/plain-words.ts';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { moment, number } from '../ui/format.ts';
import { Card, Facts, Stats } from '../ui/layout.tsx';
import { Chip } from '../ui/status.tsx';
import { JoinDialog } from './join-dialog.tsx';

const DECISIONS = {
  pending: <Chip tone="warn">Not yet accepted</Chip>,
  accepted: <Chip tone="good">Accepted</Chip>,
  denied: <Chip tone="bad">Denied</Chip>,
};

function LeaveDialog({ swarm, onClose }: Closable & { swarm: SwarmMembership }) {
  const leave = () => ask('leaveSwarm', swarm.id).then(onClose);
  return (
    <Dialog title="Leave this swarm?" submit="Leave" danger onSubmit={leave} onClose={onClose}>
      <p>
        A task that is running is finished, and what is owed can still be paid. If the buyer is
        allowed only because you joined, they come off your list.
      </p>
    </Dialog>
  );
}

function Job({ job }: { job: SwarmJobView }) {
  return (
    <p>
      <bdi>{job.title}</bdi>{' '}
      <span className="soft figure">
        {moment(job.starts)} to {moment(job.ends)}
        {job.missed && ', begun without this seat'}
      </span>
    </p>
  );
}

export function MembershipCard({ swarm }: { swarm: SwarmMembership }) {
  const { buyer, joined, jobs } = swarm;
  const unit = usePractising() ? 'play sats' : 'sats';
  const actions = joined ? (
    <>
      {DECISIONS[swarm.decision]}
      <DialogButton
        dialog={(onClose) => <JoinDialog swarm={swarm} current={swarm} onClose={onClose} />}
      >
        Change…
      </DialogButton>
      <DialogButton dialog={(onClose) => <LeaveDialog swarm={swarm} onClose={onClose} />}>
        Leave…
      </DialogButton>
    </>
  ) : (
    <Chip>Left</Chip>
  );
  return (
    <Card title={swarm.name} actions={actions}>
      <p>{wordsFor(swarm.standing)}</p>
      <Stats
        stats={[
          {
            name: 'Used today',
            value: String(swarm.minutesToday),
            unit: `of ${swarm.minutesPerDay} min`,
          },
          { name: 'Tasks done', value: number(swarm.tasks) },
          { name: 'Earned', value: number(swarm.paidSats), unit },
          { name: 'Unpaid', value: number(swarm.unpaidSats), unit },
        ]}
      />
      <Facts
        facts={{
          About: swarm.about && <bdi>{swarm.about}</bdi>,
          Buyer: (
            <>
              <bdi>{buyerName(buyer)}</bdi> <span className="soft">· {buyerRecord(buyer)}</span>
            </>
          ),
          Joined: joined && moment(swarm.since),
          Jobs: jobs.length > 0 && jobs.map((job, index) => <Job key={index} job={job} />),
        }}
      />
    </Card>
  );
}
