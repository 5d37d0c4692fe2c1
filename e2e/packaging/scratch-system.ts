import { once } from 'node:events';
import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { lacks, skipBecause } from '../support/needs.ts';
import { checkout, start } from './programs.ts';

const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;
const sudo = isRoot ? [] : ['sudo', '--non-interactive'];

const LAY_OVER = `
  scratch=$1 checkout=$2
  mount -t tmpfs -o mode=755 scratch "$scratch"
  install -d -o ${NOBODY} -g ${NOBODY} -m 700 "$scratch/home" "$scratch/tmp"
  for name in etc opt usr var/cache var/lib/dpkg var/log; do
    layer=$scratch/layers/$name
    mkdir -p "$layer/upper" "$layer/work"
    mount -t overlay -o "lowerdir=/$name,upperdir=$layer/upper,workdir=$layer/work" scratch "/$name"
  done
  [ ! -d "$checkout" ] || mount -t tmpfs hidden "$checkout"
  echo $$
  read -r _ || true`;

/** Nobody's own computer is asked for sudo behind their back. */
export function cannotInstall() {
  if (!isRoot && process.env.CI !== 'true') {
    return skipBecause('Installing the .deb needs root. Allow sudo with: CI=true npm test');
  }
  return lacks({
    dpkg: 'dpkg',
    nsenter: 'util-linux',
    Xvfb: 'xvfb',
    bwrap: 'bubblewrap',
    openssl: 'openssl',
  });
}

/**
 * This computer as a mount namespace sees it: the checkout is gone, and whatever is written to the
 * system's folders lasts until `close`. So the real dpkg runs, and touches no real installation.
 */
export async function openScratchSystem(dir: string) {
  const scratch = join(dir, 'scratch');
  mkdirSync(scratch);
  chmodSync(dir, 0o755);
  const unshare = ['unshare', '--mount', '--propagation', 'private'];
  const holder = start([...sudo, ...unshare, 'sh', '-ec', LAY_OVER, 'sh', scratch, checkout]);
  await Promise.race([once(holder.child.stdout, 'data'), holder.ended]);
  const pid = holder.output.stdout.trim();
  if (!pid) throw new Error(`No mount namespace could be made: ${holder.output.stderr}`);

  const enter = [...sudo, 'nsenter', '--mount', '--target', pid];
  const home = join(scratch, 'home');
  const rootEnv = ['env', '-i', 'PATH=/usr/sbin:/usr/bin:/sbin:/bin'];
  const dropRoot = ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];
  const variables = [`HOME=${home}`, `TMPDIR=${scratch}/tmp`, 'PATH=/usr/bin:/bin'];
  const userEnv = ['env', '-i', '-C', home, ...variables];
  return {
    home,
    asRoot: (...argv: string[]) => [...enter, ...rootEnv, ...argv],
    /** `argv` may begin with variables, as `NAME=value`. */
    asUser: (...argv: string[]) => [...enter, ...dropRoot, ...userEnv, ...argv],
    async close() {
      holder.child.stdin.end();
      await holder.ended;
    },
  };
}

/** A virtual display with no session bus, and the variables that lead to it. */
export async function openDisplay() {
  const server = start(['Xvfb', '-displayfd', '1', '-noreset', '-screen', '0', '1440x900x24']);
  await Promise.race([once(server.child.stdout, 'data'), server.ended]);
  const number = server.output.stdout.trim();
  if (!number) throw new Error(`Xvfb did not start: ${server.output.stderr}`);
  return {
    variables: [`DISPLAY=:${number}`, 'DBUS_SESSION_BUS_ADDRESS=disabled:'],
    async close() {
      server.child.kill();
      await server.ended;
    },
  };
}
