import { number } from '../ui/format.ts';

/** A binary file has no counts. */
export function LineCounts(props: { linesAdded?: number; linesRemoved?: number }) {
  const { linesAdded, linesRemoved = 0 } = props;
  if (linesAdded === undefined) return <span className="soft small">Binary</span>;
  return (
    <span className="figure small">
      <span className="toned good">+{number(linesAdded)}</span>{' '}
      <span className="toned bad">−{number(linesRemoved)}</span>
    </span>
  );
}
