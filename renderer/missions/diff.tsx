import 'react-diff-view/style/index.css';
import './diff.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight, FileDiff } from 'lucide-react';
import { useMemo, useRef, useState } from 'react';
import type { ViewType } from 'react-diff-view';
import type { MissionDiff } from '../../preload/contract.ts';
import { useQuery } from '../state/use-query.ts';
import { Segmented } from '../ui/fields.tsx';
import { asWords, count } from '../ui/format.ts';
import { Callout, Chip, Empty, Loaded } from '../ui/status.tsx';
import { DiffBlock } from './diff-block.tsx';
import { type Block, blocksOf, type DiffFile, filesOf, notesOn } from './diff-files.ts';
import { withMarksShown } from './marks.ts';
import { LineCounts } from './line-counts.tsx';

/** A file with more changed lines starts folded, so that the files after it are in reach. */
const MOST_LINES_UNFOLDED = 500;
const LINE_PX = 18;
const ROW_PX = 42;

type Row = { key: string; file: DiffFile } & (
  { isOpen: boolean } | { note: string } | { block: Block }
);

function rowsOf(files: DiffFile[], toggled: ReadonlySet<DiffFile>): Row[] {
  return files.flatMap((file, index) => {
    const { linesAdded = 0, linesRemoved = 0 } = file;
    const isOpen = linesAdded + linesRemoved <= MOST_LINES_UNFOLDED !== toggled.has(file);
    const contents = isOpen
      ? [...notesOn(file).map((note) => ({ note })), ...blocksOf(file).map((block) => ({ block }))]
      : [];
    return [{ isOpen }, ...contents].map((row, place) => ({
      ...row,
      file,
      key: `${index} ${place}`,
    }));
  });
}

function Heading({
  file,
  isOpen,
  onToggle,
}: {
  file: DiffFile;
  isOpen: boolean;
  onToggle: () => void;
}) {
  return (
    <button type="button" className="diff-heading row" aria-expanded={isOpen} onClick={onToggle}>
      {isOpen ? <ChevronDown className="soft" /> : <ChevronRight className="soft" />}
      <code className="clipped">{withMarksShown(file.path)}</code>
      {file.status !== 'modified' && <Chip>{asWords(file.status)}</Chip>}
      <span className="grow" />
      <LineCounts {...file} />
    </button>
  );
}

interface DiffProps {
  id: string;
  takesComments?: boolean;
  /** For one of several diffs on a screen. It is too narrow for two columns of its own. */
  label?: string;
}

function Files({ diff, id, takesComments, label }: DiffProps & { diff: MissionDiff }) {
  const [view, setView] = useState<ViewType>('unified');
  const [toggled, setToggled] = useState<ReadonlySet<DiffFile>>(new Set());
  const files = useMemo(() => filesOf(diff), [diff]);
  const rows = useMemo(() => rowsOf(files, toggled), [files, toggled]);
  const scroller = useRef<HTMLElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- nothing that it returns is memoized
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => rows[index]?.key ?? index,
    estimateSize(index) {
      const row = rows[index];
      return row && 'block' in row ? row.block.hunk.changes.length * LINE_PX : ROW_PX;
    },
    overscan: 2,
  });
  const toggle = (file: DiffFile) => () =>
    setToggled(
      new Set(
        toggled.has(file) ? [...toggled].filter((other) => other !== file) : [...toggled, file],
      ),
    );
  const draw = (row: Row) => {
    if ('note' in row) return <p className="diff-note soft">{row.note}</p>;
    if ('isOpen' in row)
      return <Heading file={row.file} isOpen={row.isOpen} onToggle={toggle(row.file)} />;
    return (
      <DiffBlock
        path={row.file.path}
        block={row.block}
        view={view}
        commentsFor={takesComments ? id : undefined}
      />
    );
  };

  return (
    <div className="diff-view">
      <div className="row">
        <span className="soft grow">
          {count(files.length, 'file')} changed
          {takesComments && '. Press a line’s number to comment on it.'}
        </span>
        {!label && (
          <Segmented<ViewType>
            label="Layout"
            options={{ unified: 'Inline', split: 'Side by side' }}
            value={view}
            onChange={setView}
          />
        )}
      </div>
      {diff.truncated && (
        <Callout tone="warn">
          This diff is too large to show whole. Export a branch to read all of it.
        </Callout>
      )}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- so that the keyboard can scroll it */}
      <section ref={scroller} className="diff-rows" aria-label={label ?? 'Changes'} tabIndex={0}>
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ key, index, start }) => (
            <div key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
              {rows[index] && draw(rows[index])}
            </div>
          ))}
        </div>
      </section>
    </div>
  );
}

export default function DiffView(props: DiffProps) {
  return (
    <Loaded query={useQuery('diff', [], props.id)}>
      {(diff) =>
        diff.files.length > 0 ? (
          <Files {...props} diff={diff} />
        ) : (
          <Empty icon={FileDiff} title="No files changed" />
        )
      }
    </Loaded>
  );
}
