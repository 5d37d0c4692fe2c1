/** Epoch milliseconds, recorded when a backup has been written and read back. */
export const BACKED_UP_AT = 'backed-up-at';
