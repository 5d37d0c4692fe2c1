import type { CacheStore } from '../../caches/caches.ts';
import { homeId } from '../../job-environment.ts';
import { BYTES_PER_FILE } from '../../limits.ts';
import type { SandboxContext } from '../../sandbox.ts';
import { callEngine, type ContainerEngine, listVolumes, runOnVolume } from './engine.ts';

/** A new volume is root's, and a job is never root. */
const OPEN_TO_JOB = `require('fs').chmodSync('/volume', 0o777)`;
/** Names are bytes, and a running job may remove a file meanwhile. */
const MEASURE = `const fs = require('fs'), queue = [Buffer.from('/volume')];
let bytes = 0;
for (let path; (path = queue.pop()); ) try {
  const entry = fs.lstatSync(path);
  bytes += Math.max(entry.blocks * 512, ${BYTES_PER_FILE});
  if (entry.isDirectory()) for (const name of fs.readdirSync(path, 'buffer')) queue.push(Buffer.concat([path, Buffer.from('/'), name]));
} catch (error) { if (!['ENOENT', 'ENOTDIR'].includes(error.code)) throw error }
process.stdout.write(String(bytes))`;

/** Caches as the engine's volumes, which a rootless or remote engine can mount too. */
export function cacheVolumes(
  engine: () => Promise<ContainerEngine>,
  context: Pick<SandboxContext, 'config' | 'home'>,
): CacheStore {
  const prefix = `boxseat-cache-${homeId(context.home)}-`;
  const opened = new Set<string>();
  const run = async (name: string, script: string) =>
    runOnVolume(await engine(), context, prefix + name, script);
  return {
    async list() {
      const volumes = (await listVolumes(await engine())).filter((name) => name.startsWith(prefix));
      return new Map(volumes.map((volume) => [volume.slice(prefix.length), 0]));
    },

    async provide(name) {
      if (!opened.has(name)) await run(name, OPEN_TO_JOB);
      opened.add(name);
      return prefix + name;
    },

    measure: async (name) => Number(await run(name, MEASURE)),

    async remove(name) {
      opened.delete(name);
      const found = await engine();
      if (!(await listVolumes(found)).includes(prefix + name)) return;
      await callEngine(found, ['volume', 'rm', prefix + name]);
    },
  };
}
