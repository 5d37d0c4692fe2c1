import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { tempDir } from './temp.ts';

/** Podman's service on a socket of this test's own, as a value for DOCKER_HOST. */
export async function podmanService() {
  const dir = tempDir();
  const socket = join(dir, 'podman.sock');
  const service = spawn('podman', ['system', 'service', '--time=120', `unix://${socket}`], {
    stdio: 'ignore',
  });
  const exited = once(service, 'exit');
  onTestFinished(async () => {
    service.kill('SIGKILL');
    await exited;
  });
  await vi.waitUntil(() => existsSync(socket), { timeout: 45_000, interval: 25 });
  return `unix://${socket}`;
}
