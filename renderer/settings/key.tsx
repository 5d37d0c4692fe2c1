import { KeyRound } from 'lucide-react';
import { switchMarket } from '../shell/switch-market.ts';
import { go, usePractising, useSeat } from '../state/app.ts';
import { useRunsApart } from '../state/seats.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Loaded } from '../ui/status.tsx';
import { ActionRow, Group } from './group.tsx';
import { SeatSources } from './import.tsx';
import { MoveRows, SetAsideButton } from './move.tsx';
import { Protection } from './protection.tsx';

export const useKeyStatus = () => useQuery('keyStatus', ['key']);

async function openLiveKey(): Promise<void> {
  await switchMarket('live');
  go('settings', 'key');
}

export function KeySection() {
  const query = useKeyStatus();
  const runsApart = useRunsApart();
  const move = useSeat()?.move;
  if (usePractising()) {
    return (
      <div className="card">
        <Empty
          icon={KeyRound}
          title="Play money needs no backup"
          action={<Button onClick={openLiveKey}>Switch to the live seat</Button>}
        >
          The live seat is the one that you back up, protect, import and move.
        </Empty>
      </div>
    );
  }
  return (
    <Loaded query={query}>
      {(status) => (
        <>
          {status.hasSeat && (
            <>
              <Protection status={status} />
              <Group title="Move or replace">
                <MoveRows move={move} />
                {!runsApart && (
                  <ActionRow
                    name="Import another seat"
                    hint="From a backup, a move or maxplayer. This one is set aside first, and is kept."
                  >
                    <SetAsideButton>Set aside…</SetAsideButton>
                  </ActionRow>
                )}
              </Group>
            </>
          )}
          {!runsApart && <SeatSources vacant={!status.hasSeat} />}
        </>
      )}
    </Loaded>
  );
}
