import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as tls from 'node:tls';
import { explain, type Reason } from '../../platform/problem.ts';
import type { SandboxContext } from '../sandbox.ts';

const CERTIFICATE = /-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----/g;
/** Java's usual one. It guards nothing: the store holds only public certificates. */
export const KEY_STORE_PASSWORD = 'changeit';

/** As DER. A private key in the same file is left behind. */
function certificatesIn(pem: string): Buffer[] {
  return [...pem.matchAll(CERTIFICATE)].map(([, base64 = '']) => Buffer.from(base64, 'base64'));
}

function readCertificates(file: string): Buffer[] {
  try {
    return certificatesIn(readFileSync(file, 'latin1'));
  } catch {
    return [];
  }
}

/** The certificates of `extra_ca`, or why it has none. */
export function extraAuthorities({
  config,
  env,
  home,
}: Pick<SandboxContext, 'config' | 'env' | 'home'>): { certificates: Buffer[]; fault?: Reason } {
  const typed = config().sandbox.extra_ca;
  if (!typed) return { certificates: [] };
  const user = env.HOME ?? homedir();
  const file = typed.startsWith('~/') ? join(user, typed.slice(2)) : resolve(home.dir, typed);
  const certificates = readCertificates(file);
  if (certificates.length > 0) return { certificates };
  const sentence = `${file} cannot be read, or holds no PEM certificate, so jobs do not trust it.`;
  const fix = 'Correct the certificate authority in Settings, under Mirrors and caches.';
  return { certificates, fault: { code: 'bad_extra_ca', sentence, fix } };
}

/** All that a job should trust. Undefined if the operator adds nothing to the usual authorities. */
export function authoritiesForJobs(context: SandboxContext): Buffer[] | undefined {
  const { certificates, fault } = extraAuthorities(context);
  // The job may need no mirror, so it is not failed for this.
  if (fault) context.log.warn(explain(fault));
  const { NODE_EXTRA_CA_CERTS } = context.env;
  const inherited = NODE_EXTRA_CA_CERTS ? readCertificates(NODE_EXTRA_CA_CERTS) : [];
  const extra = [...certificates, ...inherited];
  if (extra.length === 0) return undefined;
  // Node 22.13 cannot list the system's.
  const usual = [...tls.rootCertificates, ...(tls.getCACertificates?.('system') ?? [])];
  const all = [...extra, ...certificatesIn(usual.join('\n'))];
  return [...new Map(all.map((der) => [der.toString('base64'), der])).values()];
}

export function asPem(certificates: Buffer[]): string {
  const block = (der: Buffer) => {
    const lines = der.toString('base64').replace(/.{1,64}/g, '$&\n');
    return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
  };
  return certificates.map(block).join('');
}

function bigEndian(value: number, bytes: number): Buffer {
  return Buffer.from(value.toString(16).padStart(bytes * 2, '0'), 'hex');
}

/** The JVM reads no PEM, so this writes its JKS format, which every release of it can read. */
export function asJavaKeyStore(certificates: Buffer[]): Buffer {
  const text = (value: string) => [bigEndian(value.length, 2), Buffer.from(value)];
  const [magic, version, trustedCertificate] = [0xfeed_feed, 2, 2];
  const body = Buffer.concat([
    ...[magic, version, certificates.length].map((value) => bigEndian(value, 4)),
    ...certificates.flatMap((der, index) => [
      bigEndian(trustedCertificate, 4),
      ...text(`authority-${index}`),
      // The date on which it was added.
      bigEndian(0, 8),
      ...text('X.509'),
      bigEndian(der.length, 4),
      der,
    ]),
  ]);
  const digest = createHash('sha1')
    .update(Buffer.from(KEY_STORE_PASSWORD, 'utf16le').swap16())
    // The format fixes these words.
    .update('Mighty Aphrodite')
    .update(body);
  return Buffer.concat([body, digest.digest()]);
}
