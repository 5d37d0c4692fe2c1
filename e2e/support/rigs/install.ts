// The daemons that the rigs run. They are only unpacked, so that no service of theirs ever starts.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { lacks, skipBecause } from '../needs.ts';

const KUBERNETES = '1.34.3';
const run = promisify(execFile);

/** For `skipIf`. `more` is as for `lacks`. */
export function cannotRunRig(more = {}) {
  if (process.platform !== 'linux') return skipBecause('A daemon of our own needs Linux.');
  const tools = { 'apt-get': 'apt', nsenter: 'util-linux', ip: 'iproute2', runc: 'runc' };
  return lacks({ ...tools, newuidmap: 'uidmap', ...more });
}

/** The folder appears whole or not at all, so two may ask at once. */
async function cached(name: string, fill: (draft: string) => Promise<unknown>) {
  const folder = join(homedir(), '.cache/boxseat', name);
  if (existsSync(folder)) return folder;
  mkdirSync(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}.draft-`);
  try {
    await fill(draft);
    await rename(join(draft, 'files'), folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

function debianPackages(name: string, packages: string[]) {
  return cached(name, async (cwd) => {
    await run('apt-get', ['download', ...packages], { cwd });
    for (const file of readdirSync(cwd)) await run('dpkg', ['-x', file, 'files'], { cwd });
  });
}

const inFolder = (folder: string, names: string) =>
  names.split(' ').map((name) => join(folder, name));

/** Each gives the paths of its programs. */
async function containerdPrograms() {
  const folder = await debianPackages('containerd', ['containerd', 'catatonit']);
  return inFolder(join(folder, 'usr/bin'), 'catatonit containerd containerd-shim-runc-v2 ctr');
}

export async function dockerPrograms() {
  const folder = await debianPackages('docker', ['docker.io']);
  const dockerd = inFolder(folder, 'usr/sbin/dockerd usr/bin/dockerd').filter(existsSync);
  return [...(await containerdPrograms()), join(folder, 'usr/bin/docker'), dockerd[0]];
}

export async function kubernetesPrograms() {
  const folder = await cached(`kubernetes-${KUBERNETES}`, (draft) => {
    const packages = ['server', 'node', 'client'].map((part) => `kubernetes-${part}=${KUBERNETES}`);
    const create = ['create', '--quiet', '--yes', '--channel', 'conda-forge'];
    return run('micromamba', [...create, '--prefix', join(draft, 'files'), ...packages, 'etcd']);
  });
  const names = 'etcd kube-apiserver kube-controller-manager kube-scheduler kubelet kubectl';
  return [...(await containerdPrograms()), ...inFolder(join(folder, 'bin'), names)];
}
