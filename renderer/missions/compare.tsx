import { lazy, Suspense, useState } from 'react';
import type { MissionDetail } from '../../preload/contract.ts';
import { MissionCost } from '../profit/mission-cost.tsx';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useLiveQuery, useQuery } from '../state/use-query.ts';
import { SelectField } from '../ui/fields.tsx';
import { count } from '../ui/format.ts';
import { Loaded, Loading } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { Elapsed } from '../ui/time.tsx';
import { LineCounts } from './line-counts.tsx';
import { MissionChips } from './mission-cards.tsx';
import { gateWords } from './phases.ts';

const DiffView = lazy(() => import('./diff.tsx'));

type Attempt = MissionDetail & { name: string };

function Changes({ id }: { id: string }) {
  const grade = useQuery('grade', [], { id }).data;
  return (
    grade && (
      <>
        {count(grade.files.length, 'file')} <LineCounts {...grade} />
      </>
    )
  );
}

function Side({ label, attempts, first }: { label: string; attempts: Attempt[]; first?: string }) {
  const [chosen, setChosen] = useState(first ?? '');
  const attempt = attempts.find(({ id }) => id === chosen);
  return (
    <div className="stack tight">
      <SelectField
        label={label}
        options={Object.fromEntries(attempts.map(({ id, name }) => [id, name]))}
        value={chosen}
        onChange={setChosen}
      />
      {attempt?.resultCommit ? (
        <Suspense fallback={<Loading />}>
          <DiffView
            key={`${chosen} ${attempt.resultCommit}`}
            id={chosen}
            label={`${label}: changes`}
          />
        </Suspense>
      ) : (
        <p className="soft">It has no result{attempt?.activity && ' yet'}.</p>
      )}
    </div>
  );
}

/** The attempts at one task: their gates, changes and costs, and two of their diffs side by side. */
export function Compare({ ids, current }: { ids: string[]; current: string }) {
  const query = useLiveQuery(['attempts', ids], ['missions'], async () => {
    const missions = await Promise.all(ids.map((id) => ask('mission', id)));
    return missions.map((each, index) => ({
      ...each,
      name: `${index + 1}. ${each.agent ?? each.head.runner_id}`,
    }));
  });
  return (
    <Loaded query={query}>
      {(attempts) => (
        <div className="padded stack">
          <div className="card attempts">
            <Table
              label="Attempts"
              rows={attempts}
              keyOf={({ id }) => id}
              columns={[
                {
                  name: 'Attempt',
                  fit: 'wrap',
                  cell: (attempt) => (
                    <span className="row wrapping">
                      <button
                        type="button"
                        className="link"
                        onClick={() => go('missions', attempt.id)}
                      >
                        {attempt.name}
                      </button>
                      <MissionChips card={attempt} />
                    </span>
                  ),
                },
                {
                  name: 'Gate',
                  fit: 'wrap',
                  cell: ({ head: { gate }, repairs }) =>
                    gate &&
                    `${gateWords(gate)}${repairs > 0 ? `, after ${count(repairs, 'repair')}` : ''}`,
                },
                {
                  name: 'Changes',
                  fit: 'wrap',
                  cell: ({ id, actions }) => actions.includes('grade') && <Changes id={id} />,
                },
                { name: 'Cost', fit: 'wrap', cell: ({ id }) => <MissionCost missionId={id} /> },
                {
                  name: 'Time',
                  fit: 'number',
                  cell: ({ startedAt, endedAt }) => <Elapsed from={startedAt} to={endedAt} />,
                },
              ]}
            />
          </div>
          <div className="compared">
            <Side label="Left" attempts={attempts} first={current} />
            <Side label="Right" attempts={attempts} first={ids.find((id) => id !== current)} />
          </div>
        </div>
      )}
    </Loaded>
  );
}
