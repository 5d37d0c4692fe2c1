import './missions.css';
import {
  CheckCheck,
  Download,
  ListChecks,
  MousePointerClick,
  Plus,
  Trash2,
  Upload,
} from 'lucide-react';
import { useRef, useState } from 'react';
import { go, useItem } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { saveText } from '../state/files.ts';
import { tell } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { Segmented } from '../ui/fields.tsx';
import { count, number } from '../ui/format.ts';
import { Page } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/status.tsx';
import { Pager } from '../ui/table.tsx';
import { Compose } from './compose.tsx';
import { LandPaid } from './landing.tsx';
import { MissionCards } from './mission-cards.tsx';
import { MissionPane } from './mission-detail.tsx';
import { countIn, GROUPS } from './phases.ts';

const PAGE = 50;
type Filter = keyof typeof GROUPS | 'all' | 'imported';

const exportLetters = async () => saveText('letters.jsonl', await ask('lettersText'));

async function importLetters() {
  const file = await ask('pickFile', 'Choose a file of letters (JSON Lines)');
  if (!file) return;
  const { letters, missions, duplicates } = await ask('importLetters', file);
  tell(
    `Imported ${count(letters, 'letter')} of ${count(missions, 'mission')}; ${number(duplicates)} already here.`,
  );
}

export default function MissionsScreen() {
  const selected = useItem();
  const [{ filter, offset }, setView] = useState({ filter: 'all' as Filter, offset: 0 });
  const phases = filter === 'all' || filter === 'imported' ? undefined : GROUPS[filter].phases;
  const kind = filter === 'imported' ? filter : undefined;
  const query = useQuery('missions', ['missions', 'wallet'], { phases, kind, offset, limit: PAGE });

  const { cards = [], counts, total = 0, imported = 0 } = query.data ?? {};
  const paid = useQuery('paidMissions', ['missions', 'wallet']).data ?? [];
  const filters = Object.entries(GROUPS).map(([id, { name, phases }]) => {
    const size = counts && countIn(counts, phases);
    return [id, size ? `${name} ${number(size)}` : name];
  });
  if (imported > 0 || kind) filters.push(['imported', `Imported ${number(imported)}`]);
  const clearImported = async () => {
    go('missions');
    tell(`Removed ${count(await ask('removeImported', {}), 'imported mission')}.`);
    setView({ filter: 'all', offset: 0 });
  };
  const list = useRef<HTMLElement>(null);
  const show = (chosen: Filter) => {
    setView({ filter: chosen, offset: 0 });
    // In a narrow window the open mission hides the list that was asked for.
    if (!list.current?.checkVisibility()) go('missions');
  };
  const turnTo = (page: number) => () => setView({ filter, offset: page });

  return (
    <Page
      title="Missions"
      flush
      actions={
        <>
          <Button kind="quiet" icon={Upload} label="Import letters" onClick={importLetters} />
          <Button kind="quiet" icon={Download} label="Export letters" onClick={exportLetters} />
          <DialogButton
            kind="primary"
            icon={Plus}
            dialog={(onClose) => <Compose onClose={onClose} />}
          >
            New mission
          </DialogButton>
        </>
      }
    >
      <div className="toolbar">
        <Segmented<Filter>
          label="Show"
          options={{ all: 'All', ...Object.fromEntries(filters) }}
          value={filter}
          onChange={show}
        />
        <div className="grow" />
        {kind && (
          <DialogButton
            icon={Trash2}
            dialog={(onClose) => (
              <Dialog
                title={`Remove ${count(imported, 'imported mission')}?`}
                submit="Remove them"
                danger
                onSubmit={clearImported}
                onClose={onClose}
              >
                <p>The file that they came from is not touched, and can be imported again.</p>
              </Dialog>
            )}
          >
            Remove all…
          </DialogButton>
        )}
        {paid.length > 1 && (
          <DialogButton
            icon={CheckCheck}
            dialog={(onClose) => <LandPaid cards={paid} onClose={onClose} />}
          >
            Land {paid.length} paid
          </DialogButton>
        )}
      </div>
      <div className="split">
        <section ref={list} className="pane mission-list" aria-label="Mission list">
          <Loaded query={query}>
            {() =>
              total === 0 ? (
                <Empty
                  icon={ListChecks}
                  title={filter === 'all' ? 'No missions yet' : 'None of these'}
                >
                  Every job that you are awarded is a mission. You can also start one on a
                  repository of your own.
                </Empty>
              ) : (
                <div className="scroller">
                  <MissionCards cards={cards} />
                  <Pager
                    onNewer={offset > 0 ? turnTo(offset - PAGE) : undefined}
                    onOlder={offset + PAGE < total ? turnTo(offset + PAGE) : undefined}
                  />
                </div>
              )
            }
          </Loaded>
        </section>
        {selected && <MissionPane key={selected} id={selected} />}
        {!selected && total > 0 && (
          <div className="mission-hint">
            <Empty icon={MousePointerClick} title="Choose a mission">
              Read its letters, its transcript and its diff, and land it when you are satisfied.
            </Empty>
          </div>
        )}
      </div>
    </Page>
  );
}
