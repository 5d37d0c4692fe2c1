import 'react-diff-view/style/index.css';
import './diff.css';
import { FileDiff } from 'lucide-react';
import { useMemo, useState } from 'react';
import { Decoration, Diff, type FileData, Hunk, parseDiff, type ViewType } from 'react-diff-view';
import type { MissionDiff } from '../../preload/contract.ts';
import { useQuery } from '../state/use-query.ts';
import { Segmented } from '../ui/fields.tsx';
import { count } from '../ui/format.ts';
import { Callout, Empty, Loaded } from '../ui/status.tsx';
import { LineCounts } from './line-counts.tsx';

// Files past this many lines start folded, and cost nothing until they are opened.
const LINES_SHOWN_AT_FIRST = 600;

const changesOf = (file: FileData) => file.hunks.flatMap(({ changes }) => changes);

function File(props: { file: FileData; view: ViewType; startsOpen: boolean }) {
  const { file, view, startsOpen } = props;
  const [open, setOpen] = useState(startsOpen);
  const lines = Object.groupBy(changesOf(file), ({ type }) => type);
  const path = file.type === 'delete' ? file.oldPath : file.newPath;
  return (
    <details
      className="fold card diff-file"
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <code className="clipped grow">{path}</code>
        <LineCounts added={lines.insert?.length ?? 0} removed={lines.delete?.length ?? 0} />
      </summary>
      {file.hunks.length === 0 && (
        <p className="padded soft">A binary or empty file, or a change of mode.</p>
      )}
      {open && file.hunks.length > 0 && (
        <Diff viewType={view} diffType={file.type} hunks={file.hunks}>
          {(hunks) =>
            hunks.flatMap((hunk) => [
              <Decoration key={`before ${hunk.content}`}>{hunk.content}</Decoration>,
              <Hunk key={hunk.content} hunk={hunk} />,
            ])
          }
        </Diff>
      )}
    </details>
  );
}

function filesOf(patch: string) {
  let lines = 0;
  return parseDiff(patch).map((file) => {
    lines += changesOf(file).length + 1;
    return { file, startsOpen: lines <= LINES_SHOWN_AT_FIRST };
  });
}

function Files({ diff }: { diff: MissionDiff }) {
  const [view, setView] = useState<ViewType>('unified');
  const files = useMemo(() => filesOf(diff.patch), [diff.patch]);
  return (
    <div className="padded stack">
      <div className="row">
        <span className="soft grow">{count(diff.files.length, 'file')} changed</span>
        <Segmented<ViewType>
          label="Layout"
          options={{ unified: 'Inline', split: 'Side by side' }}
          value={view}
          onChange={setView}
        />
      </div>
      {diff.truncated && (
        <Callout tone="warn">
          This diff is too large to show whole. Export a branch to read all of it.
        </Callout>
      )}
      {files.map((entry, index) => (
        <File key={index} view={view} {...entry} />
      ))}
    </div>
  );
}

export default function DiffView({ id }: { id: string }) {
  return (
    <Loaded query={useQuery('diff', [], id)}>
      {(diff) =>
        diff.files.length > 0 ? (
          <Files diff={diff} />
        ) : (
          <Empty icon={FileDiff} title="No files changed" />
        )
      }
    </Loaded>
  );
}
