import { problemFrom } from '../../../platform/problem.ts';
import { within } from '../../job-process.ts';
import type { Box, BoxSpec, SandboxContext } from '../../sandbox.ts';
import { openContainerBox } from '../container/container-box.ts';
import type { Pod } from './pod.ts';
import type { OrderedPod } from './pods.ts';

/** Each look is a round trip through the API server. */
const WATCH_EVERY_MS = 500;
const LONGEST_MEASURE_MS = 30_000;
/** A cache this full would break the next build. */
const FULL = 0.9;

/** Not every storage class holds a volume to its size, so the job's supervisor measures it too. */
function cacheMeter(pod: Pod, mostBytes: number) {
  let bytes = 0;
  let diskAtMeasure: number | undefined;
  async function measure(): Promise<number> {
    const measuring = pod.jobSupervisor().call('measureCaches', { mostBytes });
    const found = await within(LONGEST_MEASURE_MS, measuring);
    // One that cannot be measured could hold anything.
    return (bytes = found && !found.hidden ? found.bytes : Infinity);
  }
  return {
    isFull: async () => (await measure().catch(() => bytes)) > mostBytes * FULL,
    /** It measures only when the disk has grown by enough to matter. */
    async isOver(bytesOnDisk: number): Promise<boolean> {
      diskAtMeasure = Math.min(diskAtMeasure ?? bytesOnDisk, bytesOnDisk);
      if (bytes + bytesOnDisk - diskAtMeasure <= mostBytes) return false;
      diskAtMeasure = bytesOnDisk;
      return (await measure()) > mostBytes;
    },
  };
}

export async function openPodBox(
  spec: BoxSpec,
  { ordered, cacheBytes }: { ordered: OrderedPod; cacheBytes: number },
  context: SandboxContext,
): Promise<Box> {
  const { pod } = ordered;
  const { signal } = spec;
  const caches = ordered.hasCache ? cacheMeter(pod, cacheBytes) : undefined;
  const giveUp = () => void ordered.end('unused');
  pod.giveTo(signal);
  signal?.addEventListener('abort', giveUp);
  if (signal?.aborted) giveUp();
  try {
    const parts = { container: pod, caches, watchEveryMs: WATCH_EVERY_MS };
    const box = await openContainerBox(spec, parts, context);
    return {
      ...box,
      placement: pod.placement,
      interruption: () => pod.interruption(),
      async close() {
        const isFull = await caches?.isFull();
        await box.close();
        await ordered.end(isFull ? 'spoilt' : 'used');
      },
    };
  } catch (error) {
    await ordered.end('unused');
    signal?.throwIfAborted();
    const interruption = await pod.interruption();
    throw interruption ? problemFrom(interruption) : error;
  } finally {
    signal?.removeEventListener('abort', giveUp);
  }
}
