import { number } from '../ui/format.ts';

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="figure small">
      <span className="toned good">+{number(added)}</span>{' '}
      <span className="toned bad">−{number(removed)}</span>
    </span>
  );
}
