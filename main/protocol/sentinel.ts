import { utf8Text } from './json.ts';

export const SENTINEL_PATH = 'MAXPLAYER_EXECUTION_SENTINEL';
export const ATTESTATION_PATH = 'MAXPLAYER_CHECKS_ATTESTATION';
/** The root paths that belong to the protocol (§12). */
export const RESERVED_PATHS = [SENTINEL_PATH, ATTESTATION_PATH];

export interface Sentinel {
  jobHash: string;
  mode: 'from-scratch' | 'contribution';
  /** Both cover the whole tree, before the sentinel is added. */
  files: number;
  bytes: number;
}

function firstLine(jobHash: string): string {
  return `maxplayer-execution-sentinel/v1 job-hash=${jobHash}`;
}

export function writeSentinel({ jobHash, mode, files, bytes }: Sentinel): string {
  return `${firstLine(jobHash)}\nmode: ${mode}\nfiles: ${files}\nbytes: ${bytes}\n`;
}

/** The buyer's test (§8.2). It deletes the offer's id first, so an echoed path proves nothing. */
export function sentinelMatches(bytes: Uint8Array, jobHash: string, offerId = ''): boolean {
  return utf8Text(bytes)?.replaceAll(offerId, '').includes(firstLine(jobHash)) ?? false;
}
