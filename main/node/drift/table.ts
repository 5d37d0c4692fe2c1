import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { appRoot } from '../../platform/app-files.ts';
import type { DriftRow } from '../../api/views/drift.ts';

/** The build writes it from the catalogue, the recorded test results and the source. */
export const driftRows = JSON.parse(
  readFileSync(join(appRoot, 'out', 'drift.json'), 'utf8'),
) as DriftRow[];
