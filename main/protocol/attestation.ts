import { parseJson } from '../platform/text.ts';
import type { Parsed } from './job.ts';
import { demand, parse } from './violation.ts';

/** The record that declared checks passed (§9.2). It holds no time, so its bytes repeat. */
export interface Attestation {
  jobHash: string;
  /** The tree without the two reserved files. */
  rawTree: string;
  /** The SHA-256 of checks.toml. */
  declaration: string;
  envKind: 'nix-flake' | 'container-image';
  envRef: string;
  net: 'denied' | 'open';
  checks: string[][];
}

const HEADER = new RegExp(
  [
    '^maxplayer-checks-attestation/v1 job-hash=(?<jobHash>[0-9a-f]{64})',
    'raw-tree: (?<rawTree>[0-9a-f]{40})',
    'declaration: (?<declaration>[0-9a-f]{64})',
    'env-kind: (?<envKind>nix-flake|container-image)',
    'env-ref: (?<envRef>\\S+)',
    'net: (?<net>denied|open)\n',
  ].join('\n'),
);

export function writeAttestation(attestation: Attestation): string {
  return [
    `maxplayer-checks-attestation/v1 job-hash=${attestation.jobHash}`,
    `raw-tree: ${attestation.rawTree}`,
    `declaration: ${attestation.declaration}`,
    `env-kind: ${attestation.envKind}`,
    `env-ref: ${attestation.envRef}`,
    `net: ${attestation.net}`,
    ...attestation.checks.map((argv, index) => `check[${index}]: ${JSON.stringify(argv)} exit=0`),
    'verdict: pass\n',
  ].join('\n');
}

function isArgv(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((arg) => typeof arg === 'string');
}

export function readAttestation(text: string): Parsed<Attestation> {
  return parse(() => {
    const header = HEADER.exec(text);
    demand(header, '9.2', 'bad_attestation', 'The attestation does not begin as it must.');
    const lines = text.slice(header[0].length).split('\n').slice(0, -2);
    const checks = lines.map((line) => parseJson(/^\S+ (.*) exit=0$/s.exec(line)?.[1] ?? ''));
    const attestation = { ...header.groups, checks } as Attestation;
    // Writing it back proves the numbering, the spacing and the verdict at once.
    demand(
      checks.length > 0 && checks.every(isArgv) && writeAttestation(attestation) === text,
      '9.2',
      'bad_attestation',
      'The attestation does not list numbered checks that all passed.',
    );
    return attestation;
  });
}
