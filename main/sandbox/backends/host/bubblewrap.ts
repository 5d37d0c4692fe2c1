import * as fs from 'node:fs';
import { release } from 'node:os';
import { basename, join, relative } from 'node:path';
import { nodeRuntime } from '../../../platform/app-files.ts';
import { Problem } from '../../../platform/problem.ts';
import { runProgram } from '../../../platform/process.ts';
import type { Limits } from '../../../api/views/config.ts';
import type { Confinement, HostBox } from './host-box.ts';
import { diskCeilingBytes, ownCap, threadCeiling } from '../../limits.ts';
import { isWithin, realOrSame } from '../../../platform/paths.ts';
import { operatorHome } from '../../private-paths.ts';
import { findOnPath } from '../../programs.ts';
import type { SandboxContext } from '../../sandbox.ts';
import { seccompFilter } from './seccomp.ts';
import { SYSTEM_PATH } from '../../job-environment.ts';
import { SYSTEM_FOLDERS, type VisibleFiles, visibleFiles } from '../../visible-files.ts';
import { supervisorArgs } from '../../supervisor/supervisor.ts';
import { INSIDE } from '../../supervisor/supervisor-calls.ts';
import { jobTools, withOwnPrograms } from '../../toolchains/job-tools.ts';
import { maskMounts } from './masks.ts';

const JOB_UID = '1000';
/** What toolchains need of /etc. The rest can hold secrets, and a seat run as root could read them. */
const ETC_ENTRIES = `alternatives ld.so.cache ld.so.conf ld.so.conf.d localtime os-release protocols
  services mime.types fonts terminfo perl ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates
  pki/ca-trust pki/tls/certs pki/tls/cert.pem pki/tls/openssl.cnf crypto-policies maven/m2.conf
  maven/logging`.split(/\s+/);
const ETC_TOOLCHAINS = /^(java|python3)/;
const ETC_WRITTEN = {
  passwd: `job:x:${JOB_UID}:${JOB_UID}:job:${INSIDE.home}:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
  group: `job:x:${JOB_UID}:\nnogroup:x:65534:\n`,
  hosts: '127.0.0.1 localhost box\n::1 localhost\n',
  'nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files\n',
  // Debian's Chromium reads its flags here. Its own sandbox cannot start inside this one.
  'chromium.d/flags': 'export CHROMIUM_FLAGS="$CHROMIUM_FLAGS --no-sandbox"\n',
};

export function explainBubblewrap(complaint: string): string {
  const failed = `The built-in sandbox could not start: ${complaint}.`;
  if (/uid map|RTM_NEWADDR|RTM_NEWLINK/.test(complaint)) {
    return `${failed} Ubuntu's AppArmor rule against user namespaces does this. Exempt bubblewrap with: echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;
  }
  if (complaint.includes('unable to drop root uid')) {
    return `${failed} Bubblewrap 0.4.0 does this under root. Run the seat as an ordinary user.`;
  }
  if (/namespace|unshare failed/i.test(complaint)) {
    return `${failed} This system forbids user namespaces. Allow them with: sudo sysctl -w user.max_user_namespaces=15000 kernel.unprivileged_userns_clone=1 (or set mode = "docker" under [sandbox]).`;
  }
  return failed;
}

function coveredInSystem(context: SandboxContext): string[] {
  return ['/usr/local/etc', realOrSame(context.home.dir), operatorHome(context)].filter(
    (path) => path.startsWith('/usr/') && fs.existsSync(path) && !/^\/usr\/s?bin$/.test(path),
  );
}

function shownOfEtc(): string[] {
  const ofToolchains = fs.readdirSync('/etc').filter((name) => ETC_TOOLCHAINS.test(name));
  return [...ETC_ENTRIES, ...ofToolchains].map((name) => `/etc/${name}`);
}

function systemMounts(context: SandboxContext, box: HostBox): string[] {
  const folders = SYSTEM_FOLDERS.filter((folder) => fs.existsSync(folder));
  const covered = coveredInSystem(context);
  return [
    ...folders.flatMap((folder) => {
      if (fs.lstatSync(folder).isSymbolicLink())
        return ['--symlink', fs.readlinkSync(folder), folder];
      return box.nixDir && isWithin(folder, '/nix') ? [] : ['--ro-bind', folder, folder];
    }),
    ...covered.flatMap((path) => ['--tmpfs', path]),
    ...shownOfEtc().flatMap((path) => ['--ro-bind-try', path, path]),
  ];
}

function boxMounts(box: HostBox): string[] {
  const sharedMemory = join(box.scratchDir, 'shm');
  fs.mkdirSync(sharedMemory, { recursive: true });
  return [
    Object.entries(ETC_WRITTEN).flatMap(([name, text]) => {
      const file = join(box.scratchDir, basename(name));
      if (!fs.existsSync(file)) fs.writeFileSync(file, text);
      return ['--ro-bind', file, `/etc/${name}`];
    }),
    ['--proc', '/proc', '--dev', '/dev', '--bind', sharedMemory, '/dev/shm'],
    ['--bind', box.workDir, INSIDE.work, '--bind', box.homeDir, INSIDE.home],
    ['--bind', box.tempDir, INSIDE.temp, '--symlink', INSIDE.temp, '/var/tmp'],
    box.caches ? ['--bind', box.caches.shared, INSIDE.caches.shared] : [],
    box.caches ? ['--bind', box.caches.exclusive, INSIDE.caches.exclusive] : [],
    box.nixDir ? ['--bind', box.nixDir, '/nix'] : [],
  ].flat();
}

/** A mount point under /tmp is made in the job's own folder, where a symlink could lead it astray. */
function clearWayTo(path: string, box: HostBox): void {
  if (!isWithin(path, INSIDE.temp)) return;
  let step = box.tempDir;
  for (const name of relative(INSIDE.temp, path).split('/')) {
    step = join(step, name);
    if (fs.lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink()) fs.unlinkSync(step);
  }
}

function programMounts({ paths, links }: VisibleFiles, box: HostBox): string[] {
  for (const path of [...paths, ...links.keys()]) clearWayTo(path, box);
  // An older bubblewrap stops at a link that is there already, as those of /etc/alternatives are.
  const etc = shownOfEtc();
  const missing = [...links].filter(([link]) => !etc.some((shown) => isWithin(link, shown)));
  return [
    ...paths.flatMap((path) => ['--ro-bind', path, path]),
    ...missing.flatMap(([link, target]) => ['--symlink', target, link]),
  ];
}

/** The kernel's own refusals, for what a job can do between two looks at it. */
function ceilings(limits: Limits): string[] {
  const prlimit = findOnPath('prlimit', SYSTEM_PATH);
  if (!prlimit) return [];
  // Older kernels count all of the operator's processes against this.
  const perNamespace = release().localeCompare('5.14', 'en', { numeric: true }) >= 0;
  const threads = perNamespace ? [`--nproc=${ownCap('processes', threadCeiling(limits))}`] : [];
  return [
    prlimit,
    '--core=0',
    `--fsize=${ownCap('file size', diskCeilingBytes(limits))}`,
    ...threads,
  ];
}

/**
 * A job that root starts is still the owner of the host's devices and of /proc's entries, and could
 * change their modes. Bubblewrap cannot show a device read-only, but keeps a mount that is.
 */
const READ_ONLY_DEVICES = [
  ['unshare', '--map-root-user', '--mount', '--', 'sh', '-c'],
  ['mount --no-mtab --options remount,bind,ro /dev && exec "$@"', 'sh'],
].flat();

const helpByProgram = new Map<string, string>();

async function helpOf(bwrap: string): Promise<string> {
  if (!helpByProgram.has(bwrap)) {
    const help = await runProgram(bwrap, ['--help']).catch(() => undefined);
    if (help) helpByProgram.set(bwrap, help.stdout);
  }
  return helpByProgram.get(bwrap) ?? '';
}

export async function bubblewrap(context: SandboxContext): Promise<Confinement> {
  const bwrap = findOnPath('bwrap', context.env.PATH ?? SYSTEM_PATH);
  if (!bwrap) {
    throw new Problem(
      'no_bubblewrap',
      'The built-in sandbox needs bubblewrap, which is not installed.',
      {
        fix: 'Install it with: sudo apt-get install bubblewrap (or dnf install, or pacman -S).',
      },
    );
  }
  const asRoot = process.getuid?.() === 0;
  const filter = seccompFilter();
  const isolation = [
    ['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session'],
    ['--uid', JOB_UID, '--gid', JOB_UID, '--cap-drop', 'ALL', '--hostname', 'box'],
    (await helpOf(bwrap)).includes('--disable-userns') ? ['--disable-userns'] : [],
    filter ? ['--seccomp', '3'] : [],
  ].flat();
  return {
    scratchRoot: join(context.home.dir, 'boxes'),
    inside: {
      workDir: INSIDE.work,
      homeDir: INSIDE.home,
      tempDir: INSIDE.temp,
      caches: INSIDE.caches,
    },
    proxied: true,
    forwardsLoopback: true,
    ownProcesses: 3,
    async plan(command, box, mark) {
      // A flake brings its own tools.
      const tools = box.nixDir ? jobTools([]) : command.tools;
      const visible = await visibleFiles({ ...command, tools }, context);
      const argv = [
        asRoot ? READ_ONLY_DEVICES : [],
        [bwrap, ...isolation],
        [...systemMounts(context, box), ...boxMounts(box), ...programMounts(visible, box)],
        maskMounts(visible, box.scratchDir, coveredInSystem(context)),
        // Last, because a toolchain may be mounted within one.
        coveredInSystem(context).flatMap((path) => ['--remount-ro', path]),
        asRoot ? ['--remount-ro', '/proc'] : [],
        ['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', '/', '--'],
        [...ceilings(box.limits), nodeRuntime(), ...supervisorArgs(mark)],
      ].flat();
      return {
        supervisor: { argv, env: { PATH: SYSTEM_PATH }, aside: filter, explain: explainBubblewrap },
        argv: visible.argv,
        path: withOwnPrograms(visible.path, INSIDE.home),
        variables: visible.variables,
      };
    },
  };
}
