import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { extract } from 'tar';
import { lacks, skipBecause } from '../needs.ts';
import { installRealMint, REAL_MINT_NEEDS } from '../real-mint.ts';

const VERSION = '0.5.11';
const SHA_512 =
  '69A045WRE0VI6ZvmrO5vGZuHwKv9IRK5+W1i0U2uADkN6Y2N03JnSjQcENgQ9yqXulRQpkjseO5qpDMVmMxTLw==';
const FOLDER = join(homedir(), '.cache/boxseat', `maxplayer-${VERSION}`);

export const REFERENCE_PROGRAM = join(FOLDER, 'bin/maxplayer');

/** For `skipIf`. `more` is as for `lacks`. */
export function cannotRunReference(more = {}) {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    return skipBecause('The reference binary runs on Linux x86-64 only.');
  }
  const tools = { unshare: 'util-linux', ip: 'iproute2', openssl: 'openssl', git: 'git' };
  return lacks({ ...tools, ...REAL_MINT_NEEDS, ...more });
}

/** The folder appears whole or not at all, so two may ask at once. */
async function installBinary() {
  if (existsSync(FOLDER)) return;
  mkdirSync(dirname(FOLDER), { recursive: true });
  const cwd = await mkdtemp(`${FOLDER}.draft-`);
  try {
    await promisify(execFile)('npm', ['pack', `@maxplayerai/linux-x64@${VERSION}`], { cwd });
    const file = join(cwd, `maxplayerai-linux-x64-${VERSION}.tgz`);
    if (createHash('sha512').update(readFileSync(file)).digest('base64') !== SHA_512) {
      throw new Error('The reference package is not the one that these tests pin.');
    }
    await extract({ file, cwd });
    await rename(join(cwd, 'package'), FOLDER);
  } catch (error) {
    if (!existsSync(FOLDER)) throw error;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

/** The reference binary and the real mint. This needs the network, so it comes before the namespace. */
export async function installReference() {
  await Promise.all([installBinary(), installRealMint()]);
}
