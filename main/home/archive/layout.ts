import { join } from 'node:path';
import type { Home } from '../home.ts';

/** Consistent copies of the store, while they are being archived. */
export const snapshotsDir = (home: Home) => join(home.dir, 'exporting');
/** What an import has read so far. It is never trusted. */
export const draftDir = (home: Home) => join(home.dir, 'importing.draft');
/** A verified seat on its way into the home. */
export const verifiedDir = (home: Home) => join(home.dir, 'importing');

export const keyFileText = (secretKey: Uint8Array) => `${Buffer.from(secretKey).toString('hex')}\n`;
