export const WORK_DIR = '/work';
export const PROXY_PORT = 47_128;

/** A channel's name. Paths are bytes, written as Latin-1. A file's content follows on the channel. */
export type SidecarCall =
  | { kind: 'folder'; path: string }
  | { kind: 'link'; path: string; target: string }
  | { kind: 'file'; path: string; mode: number }
  /** Ends every process that a step left. */
  | { kind: 'sweep' };

// The answers. Any other text is an error.
export const DONE = 'done';
export const FULL = 'the disk_mb limit is reached';
