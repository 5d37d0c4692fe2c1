import type { DriftRow } from '../../../api/views/drift.ts';

/** The part of a row that is written down. The rest comes from tests and from the source. */
export interface Entry extends Pick<
  DriftRow,
  'clause' | 'covers' | 'title' | 'spec' | 'build' | 'deviation' | 'reference' | 'buyersOnly'
> {
  /** Each needs a passing test that accepts and one that refuses. */
  rules: string[];
  /** As `protocol/offer.ts#readOffer`, under `main/`. */
  sources: string[];
}

/** Known from its source at this version. */
export function referenceV1(behaviour: string): DriftRow['reference'] {
  return { version: '0.5.0-rc4', behaviour };
}

/** Known from its source and release notes up to this version. None was run. */
export function referenceV2(behaviour: string): DriftRow['reference'] {
  return { version: '0.8.1', behaviour };
}
