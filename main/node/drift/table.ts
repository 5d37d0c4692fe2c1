import type { DriftRow } from './row.ts';
import rows from '../../../resources/drift/table.json' with { type: 'json' };

/** Written by scripts/drift.js from a test run. CI fails when it is stale. */
export const driftRows = rows as DriftRow[];
