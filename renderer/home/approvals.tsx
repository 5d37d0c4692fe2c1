import { go } from '../state/app.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { Callout } from '../ui/status.tsx';

const MOST_COUNTED = 100;

/** In approve-first mode an open seat still earns nothing until its operator answers. */
export function Approvals() {
  const { data = [] } = useQuery('offers', ['offers'], { verdict: 'waiting', limit: MOST_COUNTED });
  const asking = data.filter(({ decision }) => decision.code === 'needs_approval');
  const oldest = asking.at(-1);
  if (!oldest) return null;
  return (
    <Callout tone="accent" action={<Button onClick={() => go('offers', oldest.id)}>Decide</Button>}>
      Waiting for your approval: {count(asking.length, 'offer')}
      {data.length === MOST_COUNTED && ' or more'}.
    </Callout>
  );
}
