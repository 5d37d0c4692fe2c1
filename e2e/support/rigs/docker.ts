import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { writeImageFiles } from '../test-image.ts';
import { dockerPrograms } from './install.ts';
import { startRig } from './rig.ts';

const IMAGE = 'localhost/boxseat-test:docker';

/** Real Docker, rootless, with the test image. `keys` and `env` put a seat on it. */
export async function startDocker() {
  const rig = await startRig(await dockerPrograms());
  const socket = `unix://${join(rig.dir, 'docker.sock')}`;
  const env = { DOCKER_HOST: socket };
  const engine = join(rig.bin, 'docker');
  const docker = async (...args: string[]) =>
    (await promisify(execFile)(engine, args, { env: { ...env, HOME: rig.dir } })).stdout.trim();
  let pid: number;

  async function start() {
    pid = await rig.startDaemon(`XDG_RUNTIME_DIR=/run XDG_CONFIG_HOME=/run/config dockerd --rootless
      --iptables=false --bridge=none --data-root=/var/lib/docker --host=${socket}`);
    await rig.until('Docker', () => docker('version'));
  }

  try {
    const files = join(rig.dir, 'image.tar');
    // Docker 20.10 writes a key into /etc.
    await rig.sh(`cp /etc/passwd /etc/group /run; mount -t tmpfs tmpfs /etc
      mv /run/passwd /run/group /etc`);
    await Promise.all([start(), writeImageFiles(files)]);
    await docker('import', '--change', 'ENV PATH=/usr/bin', files, IMAGE);
  } catch (error) {
    await rig.stop();
    throw error;
  }
  return {
    keys: { mode: 'docker', engine, image: IMAGE },
    env,
    docker,
    startDaemon: start,
    stopDaemon: () => rig.sh(`kill ${pid}; while [ -e /proc/${pid} ]; do sleep 0.1; done`),
    stop: () => rig.stop(),
  };
}
