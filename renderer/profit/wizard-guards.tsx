import { useEffect } from 'react';
import type { Config } from '../../preload/contract.ts';
import { type SettingPath, setEdit, useDraft } from '../settings/draft.ts';
import { Button } from '../ui/button.tsx';
import { Callout } from '../ui/status.tsx';
import { Guards } from './guards.tsx';
import { useUsualJobs } from './usual-job.tsx';

const RATE_KEYS = ['pricing.usd_per_btc', 'pricing.rate_source'] as const;

/** Once a seat with no `[pricing]` is given a rate, the guards are filled in, to keep or change. */
export function WizardGuards() {
  const usualUsd = useUsualJobs()?.find(({ cost }) => cost)?.cost?.meanUsd;
  const pricing = useDraft(({ saved }) => (saved?.values as Partial<Config> | undefined)?.pricing);
  const hadRate = Boolean(pricing?.usd_per_btc ?? pricing?.rate_source);
  const getsRate = useDraft(({ edits }) => RATE_KEYS.some((path) => edits[path]?.shown));

  useEffect(() => {
    if (hadRate || !getsRate) return;
    const suggested: [SettingPath, string, number | undefined][] = [
      ['pricing.stop_loss', 'Stop a job that has cost', 2],
      ['pricing.daily_loss_limit_usd', 'Take no new work after a day’s loss of', 10],
      ['pricing.min_margin_percent', 'Minimum margin', 0],
      [
        'pricing.usual_job_usd',
        'A usual job costs about',
        usualUsd && Number(usualUsd.toPrecision(2)),
      ],
    ];
    for (const [path, label, value] of suggested) {
      if (value === undefined || useDraft.getState().edits[path]) continue;
      setEdit(path, { label, shown: String(value), value: () => value });
    }
  }, [hadRate, getsRate, usualUsd]);

  const askSource = () =>
    setEdit('pricing.rate_source', {
      label: 'Price source',
      shown: 'mempool',
      value: () => 'mempool',
    });
  return (
    <>
      {!hadRate && !getsRate && (
        <Callout tone="warn" action={<Button onClick={askSource}>Ask mempool.space</Button>}>
          With no exchange rate, nothing stops a job that costs more than it pays. Give one, and the
          guards below are filled in for you.
        </Callout>
      )}
      <Guards />
    </>
  );
}
