import 'react-diff-view/style/index.css';
import './diff.css';
import { FileDiff } from 'lucide-react';
import { useMemo, useState } from 'react';
import { Decoration, Diff, Hunk, parseDiff, type ViewType } from 'react-diff-view';
import type { MissionDiff } from '../../preload/contract.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Segmented } from '../ui/fields.tsx';
import { asWords, count } from '../ui/format.ts';
import { Callout, Chip, Empty, Loaded } from '../ui/status.tsx';
import { type DiffFile, filesOf, withMarksShown } from './diff-files.ts';
import { LineCounts } from './line-counts.tsx';

// Files past this many lines start folded, and cost nothing until they are opened.
const LINES_SHOWN_AT_FIRST = 600;
const FILES_AT_A_TIME = 200;

function Changes({ file, view }: { file: DiffFile; view: ViewType }) {
  const parts = useMemo(
    () =>
      file.patches.filter((patch) => patch.includes('\n@@')).flatMap((patch) => parseDiff(patch)),
    [file],
  );
  if (file.patches.length === 0) return <p className="padded soft">It lies past the size limit.</p>;
  if (parts.length === 0) {
    return <p className="padded soft">A binary or empty file, or a change of mode.</p>;
  }
  return parts.map(({ type, hunks }) => (
    <Diff key={type} viewType={view} diffType={type} hunks={hunks}>
      {() =>
        hunks.flatMap((hunk) => [
          <Decoration key={`before ${hunk.content}`}>{hunk.content}</Decoration>,
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  ));
}

function File(props: { file: DiffFile; view: ViewType; startsOpen: boolean }) {
  const { file, view, startsOpen } = props;
  const [open, setOpen] = useState(startsOpen);
  return (
    <details
      className="fold card diff-file"
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <code className="clipped">{withMarksShown(file.path)}</code>
        {file.status !== 'modified' && <Chip>{asWords(file.status)}</Chip>}
        <span className="grow" />
        <LineCounts {...file} />
      </summary>
      {open && <Changes file={file} view={view} />}
    </details>
  );
}

function firstToFold(files: DiffFile[]): number {
  let lines = 0;
  const index = files.findIndex(({ linesAdded = 0, linesRemoved = 0 }) => {
    lines += linesAdded + linesRemoved + 6;
    return lines > LINES_SHOWN_AT_FIRST;
  });
  return index < 0 ? files.length : index;
}

function Files({ diff }: { diff: MissionDiff }) {
  const [view, setView] = useState<ViewType>('unified');
  const [listed, setListed] = useState(FILES_AT_A_TIME);
  const files = useMemo(() => filesOf(diff), [diff]);
  const folded = firstToFold(files);
  return (
    <div className="padded stack">
      <div className="row">
        <span className="soft grow">{count(files.length, 'file')} changed</span>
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
      {files.slice(0, listed).map((file, index) => (
        <File key={index} file={file} view={view} startsOpen={index < folded} />
      ))}
      {files.length > listed && (
        <Button onClick={() => setListed(listed + FILES_AT_A_TIME)}>Show more files</Button>
      )}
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
