import type { JobDescription } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { shortened } from '../ui/format.ts';

/** The job that some money is for, and its buyer. It opens the offer. */
export function JobLink({ offerId, job }: { offerId?: string; job?: Partial<JobDescription> }) {
  if (!offerId || !job) return null;
  return (
    <p className="small">
      <button type="button" className="link" onClick={() => go('offers', offerId)}>
        <bdi>{job.title || 'Untitled'}</bdi>
      </button>
      {job.buyer && (
        <span className="soft">
          {' '}
          for <bdi>{job.buyerName ? shortened(job.buyerName, 12) : shortened(job.buyer)}</bdi>
        </span>
      )}
    </p>
  );
}
