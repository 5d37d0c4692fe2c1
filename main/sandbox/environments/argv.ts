import { posix } from 'node:path';

/** Provisioning and `prepare` may use the network; checks may not (§9.1). */
export type Posture = 'provision' | 'checks';

/** A full command is the operator's launcher, then this, then the declared argv. */
export function nixPrefix(workDir: string, flakePath: string, devshell: string): string[] {
  return ['nix', 'develop', `${posix.join(workDir, flakePath)}#${devshell}`, '--command'];
}

/** One image can be known under several names, so the engine lists a digest on each line. */
export function hasDigest(image: string, repoDigests: string): boolean {
  const digest = image.slice(image.indexOf('@'));
  return repoDigests.split('\n').some((line) => line.trim().endsWith(digest));
}

/** The host that an engine would contact for this image, and the name that leaves no doubt of it. */
export function registryOf(image: string): { host: string; qualified: string } {
  const [first = '', ...rest] = image.split('/');
  const named = rest.length > 0 && (first.includes('.') || first === 'localhost');
  if (named) return { host: first, qualified: image };
  return { host: 'docker.io', qualified: `docker.io/${rest.length > 0 ? '' : 'library/'}${image}` };
}
