import { ListChecks, PanelRightClose, PanelRightOpen } from 'lucide-react';
import { useState } from 'react';
import type { Phase } from '../../preload/contract.ts';
import { MissionCards } from '../missions/mission-cards.tsx';
import { GROUPS, countIn } from '../missions/phases.ts';
import { go, useSeat } from '../state/app.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Loaded } from '../ui/status.tsx';

function LatestMissions() {
  const query = useQuery('missions', ['missions', 'wallet'], { limit: 20 });
  return (
    <div className="scroller">
      <Loaded query={query}>
        {({ cards }) =>
          cards.length > 0 ? (
            <MissionCards cards={cards} />
          ) : (
            <Empty icon={ListChecks} title="No missions yet" />
          )
        }
      </Loaded>
    </div>
  );
}

function Counts({ counts }: { counts: Record<Phase, number> }) {
  return Object.values(GROUPS).map((group) => {
    const total = countIn(counts, group.phases);
    const words = `${group.name}: ${total}`;
    return (
      <button
        key={group.name}
        type="button"
        className={`rail-count ${total > 0 ? group.tone : 'neutral'}`}
        aria-label={words}
        title={words}
        onClick={() => go('missions')}
      >
        <group.icon /> {total > 999 ? '999+' : total}
      </button>
    );
  });
}

/** Keeps the missions in view from every other screen. */
export function MissionRail() {
  const counts = useSeat()?.missionCounts;
  const [open, setOpen] = useState(false);
  if (!counts) return null;
  return (
    <aside className={open ? 'rail open' : 'rail'} aria-label="Missions at a glance">
      <header>
        {open && <h2>Missions</h2>}
        <Button
          kind="quiet"
          icon={open ? PanelRightClose : PanelRightOpen}
          label={open ? 'Hide the missions' : 'Show the missions'}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        />
      </header>
      {open ? <LatestMissions /> : <Counts counts={counts} />}
    </aside>
  );
}
