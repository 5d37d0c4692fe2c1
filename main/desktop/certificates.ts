import { readFileSync } from 'node:fs';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { messageOf } from '../platform/problem.ts';

const VARIABLE = 'NODE_EXTRA_CA_CERTS';

/**
 * The fuse that turns NODE_OPTIONS off also erases NODE_EXTRA_CA_CERTS before Node starts. Linux
 * keeps the environment that a process began with, so there the operator's choice can be restored.
 */
export function restoreExtraAuthorities(): void {
  if (process.platform !== 'linux' || process.env[VARIABLE]) return;
  try {
    const settings = readFileSync('/proc/self/environ', 'utf8').split('\0');
    const file = settings.find((line) => line.startsWith(`${VARIABLE}=`))?.replace(/^\w+=/, '');
    if (!file) return;
    setDefaultCACertificates([...getCACertificates(), readFileSync(file, 'utf8')]);
    // Requests to git hosts read it, and so does the npm that installs an adapter.
    process.env[VARIABLE] = file;
  } catch (error) {
    process.stderr.write(`${VARIABLE} is ignored: ${messageOf(error)}\n`);
  }
}
