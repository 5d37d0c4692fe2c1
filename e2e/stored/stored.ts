import { join } from 'node:path';

export const PASSPHRASE = 'this seat holds play money';
export const MODEL_KEY = 'no-real-model-key';

export const folderOf = (format: number) => join(import.meta.dirname, `format-${format}`);
