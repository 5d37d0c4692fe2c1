import { X } from 'lucide-react';
import { useMemo, useState } from 'react';
import {
  type ChangeData,
  Decoration,
  Diff,
  getChangeKey,
  Hunk,
  type RenderGutter,
  type ViewType,
} from 'react-diff-view';
import type { LineComment } from '../../preload/contract.ts';
import { Button } from '../ui/button.tsx';
import { isSameLine, setComments, useComments } from './comments.ts';
import type { Block } from './diff-files.ts';
import { colour } from './syntax.ts';

const LONGEST_QUOTE = 300;

function lineOf(path: string, change: ChangeData): Omit<LineComment, 'text'> {
  const line = change.type === 'normal' ? change.newLineNumber : change.lineNumber;
  return {
    path,
    line,
    isRemoved: change.type === 'delete',
    code: change.content.slice(0, LONGEST_QUOTE),
  };
}

const nameOf = ({ line, isRemoved }: Omit<LineComment, 'text'>) =>
  `${isRemoved ? 'removed line' : 'line'} ${line}`;

function Comment(props: { missionId: string; comment: LineComment; isNew: boolean }) {
  const { missionId, comment, isNew } = props;
  const all = useComments(missionId);
  const edit = (text: string) =>
    setComments(
      missionId,
      all.map((each) => (each === comment ? { ...each, text } : each)),
    );
  const remove = () =>
    setComments(
      missionId,
      all.filter((each) => each !== comment),
    );
  return (
    <div className="row line-comment">
      <textarea
        className="input grow"
        aria-label={`Your comment on ${nameOf(comment)}`}
        placeholder="What should change here? Follow up sends it to the agent."
        rows={2}
        // oxlint-disable-next-line jsx-a11y/no-autofocus -- it was opened this moment, to be typed in
        autoFocus={isNew}
        value={comment.text}
        onChange={({ target }) => edit(target.value)}
      />
      <Button kind="quiet" icon={X} label="Remove the comment" onClick={remove} />
    </div>
  );
}

/** `commentsFor` is the mission whose follow-up takes comments on these lines, if one can. */
export function DiffBlock(props: {
  path: string;
  block: Block;
  view: ViewType;
  commentsFor?: string;
}) {
  const { path, block, view, commentsFor } = props;
  const { type, hunk, startsHunk } = block;
  const tokens = useMemo(() => colour(path, hunk), [path, hunk]);
  const comments = useComments(commentsFor ?? '');
  const [opened, setOpened] = useState<ChangeData>();
  const commentOn = (change: ChangeData) =>
    comments.find((each) => isSameLine(each, lineOf(path, change)));

  const widgets = hunk.changes.flatMap((change) => {
    const comment = commentOn(change);
    if (!comment || !commentsFor) return [];
    const box = <Comment missionId={commentsFor} comment={comment} isNew={opened === change} />;
    return [[getChangeKey(change), box] as const];
  });
  const gutter: RenderGutter = ({ change, side, renderDefault }) => {
    if (!commentsFor || side !== (change.type === 'delete' ? 'old' : 'new')) return renderDefault();
    const line = lineOf(path, change);
    const open = () => {
      setOpened(change);
      if (!commentOn(change)) setComments(commentsFor, [...comments, { ...line, text: '' }]);
    };
    const label = `Comment on ${nameOf(line)}`;
    return (
      <button type="button" aria-label={label} title={label} onClick={open}>
        {renderDefault()}
      </button>
    );
  };

  return (
    <Diff
      viewType={view}
      diffType={type}
      hunks={[hunk]}
      tokens={tokens}
      widgets={Object.fromEntries(widgets)}
      renderGutter={gutter}
    >
      {() => [
        ...(startsHunk ? [<Decoration key="heading">{hunk.content}</Decoration>] : []),
        <Hunk key="lines" hunk={hunk} />,
      ]}
    </Diff>
  );
}
