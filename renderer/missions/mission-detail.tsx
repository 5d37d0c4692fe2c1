import { lazy, Suspense, useState } from 'react';
import type { MissionDetail } from '../../preload/contract.ts';
import { MissionCost } from '../profit/mission-cost.tsx';
import { go } from '../state/app.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { DetailPane } from '../ui/detail-pane.tsx';
import { count } from '../ui/format.ts';
import { type Tab, Tabs } from '../ui/layout.tsx';
import { Callout, Loaded, Loading, ReasonCallout } from '../ui/status.tsx';
import { Countdown, Elapsed } from '../ui/time.tsx';
import { Actions } from './actions.tsx';
import { Compare } from './compare.tsx';
import { GradeView } from './grade.tsx';
import { Letters } from './letters.tsx';
import { GateLog, Transcript } from './logs.tsx';
import { MissionChips } from './mission-cards.tsx';
import { Summary } from './summary.tsx';

const DiffView = lazy(() => import('./diff.tsx'));

function tabsOf(mission: MissionDetail): Tab[] {
  const { id, kind, letters, resultCommit, actions, attempts } = mission;
  const record = [
    { id: 'summary', name: 'Summary', content: <Summary mission={mission} /> },
    {
      id: 'letters',
      name: 'Letters',
      badge: letters.length,
      content: <Letters letters={letters} />,
    },
  ];
  if (kind === 'imported') return record;
  const diff = (
    <Suspense fallback={<Loading />}>
      <DiffView key={resultCommit} id={id} takesComments={actions.includes('follow_up')} />
    </Suspense>
  );
  return [
    ...record,
    { id: 'transcript', name: 'Transcript', content: <Transcript mission={mission} /> },
    { id: 'gate', name: 'Gate log', content: <GateLog mission={mission} /> },
    ...(resultCommit ? [{ id: 'diff', name: 'Diff', content: diff }] : []),
    ...(actions.includes('grade')
      ? [{ id: 'grade', name: 'Grade', content: <GradeView mission={mission} /> }]
      : []),
    ...(attempts
      ? [{ id: 'compare', name: 'Compare', content: <Compare ids={attempts} current={id} /> }]
      : []),
  ];
}

function firstTab({ activity, gateOnly, isProving }: MissionDetail): string {
  if (isProving) return 'grade';
  if (!activity) return 'summary';
  return gateOnly ? 'gate' : 'transcript';
}

function Detail({ mission }: { mission: MissionDetail }) {
  const { activity, deadline, startedAt, endedAt, refusedHosts, continuedAs } = mission;
  const [tab, setTab] = useState(firstTab(mission));
  return (
    <>
      <header className="pane-header">
        <h2>{mission.title || mission.id}</h2>
        <div className="row wrapping">
          <MissionChips card={mission} />
          <span className="soft figure grow">
            <Elapsed from={startedAt} to={endedAt} />
            {activity && deadline && (
              <>
                {' '}
                · <Countdown to={deadline} />
              </>
            )}
          </span>
          <Actions mission={mission} />
        </div>
        {activity && !mission.gateOnly && (
          <p className="soft">
            Model cost so far: <MissionCost missionId={mission.id} />
          </p>
        )}
        {refusedHosts.length > 0 && tab !== 'summary' && (
          <Callout tone="warn" action={<Button onClick={() => setTab('summary')}>Show</Button>}>
            The sandbox refused requests to {count(refusedHosts.length, 'host')}.
          </Callout>
        )}
        {continuedAs && mission.phase !== 'landed' && (
          <Callout
            tone="accent"
            action={<Button onClick={() => go('missions', continuedAs)}>Open it</Button>}
          >
            A later mission goes on from this result.
          </Callout>
        )}
        <ReasonCallout reason={mission.reason} />
        <ReasonCallout reason={mission.damage} />
      </header>
      <Tabs label="About this mission" tabs={tabsOf(mission)} value={tab} onChange={setTab} />
    </>
  );
}

export function MissionPane({ id }: { id: string }) {
  const query = useQuery('mission', ['missions', 'wallet'], id);
  return (
    <DetailPane name="Mission" onClose={() => go('missions')}>
      <Loaded query={query}>{(mission) => <Detail mission={mission} />}</Loaded>
    </DetailPane>
  );
}
