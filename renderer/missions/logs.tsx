import './logs.css';
import { MessageSquare, SquareTerminal, Wrench } from 'lucide-react';
import { memo, type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import type { MissionDetail, TranscriptEntry } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { type Query, useLiveQuery } from '../state/use-query.ts';
import { asWords } from '../ui/format.ts';
import { Chip, Empty, Loaded } from '../ui/status.tsx';
import { plainOutput } from './colour-codes.ts';
import { withEntries } from './transcript-entries.ts';

type ReadOn<Part> = (
  id: string,
  offset: number,
  known: Part[],
) => Promise<{ parts: Part[]; next: number; more: boolean }>;

/** Reads a growing file from where it left off, never from the start again. */
function useGrowing<Part>(id: string, readOn: ReadOn<Part>): Query<Part[]> {
  const query = useLiveQuery<Awaited<ReturnType<ReadOn<Part>>>>(
    ['log', useId(), id],
    ['missions'],
    async (known) => {
      let slice = known ?? { parts: [], next: 0, more: false };
      do slice = await readOn(id, slice.next, slice.parts);
      while (slice.more);
      return slice;
    },
  );
  return { ...query, data: query.data?.parts };
}

const readTranscript: ReadOn<TranscriptEntry> = async (id, offset, known) => {
  const { entries, ...slice } = await ask('transcript', { id, offset });
  return { ...slice, parts: withEntries(known, entries) };
};

const readLog =
  (request: 'gateLog' | 'proofLog'): ReadOn<string> =>
  async (id, offset, known) => {
    const { text, ...slice } = await ask(request, { id, offset });
    return { ...slice, parts: text ? [...known, plainOutput(text)] : known };
  };

const NEAR_END_PX = 40;

/** Follows new output only while the reader is at the end. */
export function Following({ label, children }: { label: string; children: ReactNode }) {
  const box = useRef<HTMLElement>(null);
  const reader = useRef({ isAtEnd: true, top: 0 });
  // Not after each render: what is out of view gets its real height only later.
  useLayoutEffect(() => {
    const scroller = box.current;
    if (!scroller?.firstElementChild) return undefined;
    const observer = new ResizeObserver(() => {
      if (reader.current.isAtEnd) scroller.scrollTo({ top: scroller.scrollHeight });
    });
    observer.observe(scroller.firstElementChild);
    return () => observer.disconnect();
  }, []);
  return (
    <section
      ref={box}
      className="following"
      aria-label={label}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- so that the keyboard can scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop: top, clientHeight } }) => {
        const isNearEnd = scrollHeight - top - clientHeight < NEAR_END_PX;
        const keepsFollowing = reader.current.isAtEnd && top >= reader.current.top;
        reader.current = { isAtEnd: isNearEnd || keepsFollowing, top };
      }}
    >
      <div className="padded">{children}</div>
    </section>
  );
}

const FOLDED = { prompt: 'The prompt', thought: 'Thinking', stderr: 'Error output' };

const Entry = memo(function Entry({ entry }: { entry: TranscriptEntry }) {
  if (entry.kind === 'tool') {
    return (
      <details className="fold">
        <summary>
          <Wrench className="soft" /> <bdi className="clipped">{entry.title ?? 'Tool call'}</bdi>
          {entry.status && entry.status !== 'completed' && (
            <Chip tone={entry.status === 'failed' ? 'bad' : 'neutral'}>
              {asWords(entry.status)}
            </Chip>
          )}
        </summary>
        <pre className="inert code">{plainOutput(entry.detail || 'No details were given.')}</pre>
      </details>
    );
  }
  if (entry.kind === 'message') return <p className="said">{plainOutput(entry.text)}</p>;
  if (entry.kind === 'note') return <p className="said soft">{plainOutput(entry.text)}</p>;
  return (
    <details className="fold">
      <summary className="soft">{FOLDED[entry.kind]}</summary>
      <pre className="inert code">{plainOutput(entry.text)}</pre>
    </details>
  );
});

function whyEmpty({ purged, activity }: MissionDetail): string {
  if (purged) return 'It was removed at the end of your retention period.';
  return activity ? 'It appears here as it is written.' : 'This mission wrote none.';
}

export function Transcript({ mission }: { mission: MissionDetail }) {
  return (
    <Loaded query={useGrowing(mission.id, readTranscript)}>
      {(entries) =>
        entries.length === 0 ? (
          <Empty icon={MessageSquare} title="No transcript">
            {mission.activity === 'preparing'
              ? 'The agent starts once its checkout is set up. The Gate log tab shows the setup.'
              : whyEmpty(mission)}
          </Empty>
        ) : (
          <Following label="The agent’s transcript">
            {entries.map((entry, index) => (
              <Entry key={index} entry={entry} />
            ))}
          </Following>
        )
      }
    </Loaded>
  );
}

export function GateLog({ mission }: { mission: MissionDetail }) {
  return (
    <Loaded query={useGrowing(mission.id, readLog('gateLog'))}>
      {(parts) =>
        parts.length === 0 ? (
          <Empty icon={SquareTerminal} title="No gate log">
            {whyEmpty(mission)}
          </Empty>
        ) : (
          <Following label="The gate’s output">
            <pre className="inert code">{parts}</pre>
          </Following>
        )
      }
    </Loaded>
  );
}

export function ProofLog({ id }: { id: string }) {
  const parts = useGrowing(id, readLog('proofLog')).data ?? [];
  if (parts.length === 0) return null;
  return (
    <div className="card short-log">
      <Following label="The red proof’s output">
        <pre className="inert code">{parts}</pre>
      </Following>
    </div>
  );
}
