// What a Pod adds to a job, and what a running job costs the seat.
import { readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { sandboxBehindSocket } from '../containers/reference.fixture.ts';
import { waitingPoint } from '../containers/waiting-point.ts';
import { inLoopbackNamespace } from '../support/reference/namespace.ts';
import { startClusterForSeats } from '../support/rigs/seat-cluster.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { figure, median, table, verdict } from './figures.ts';
import { openStall } from './own-seat.ts';
import { residentMiB } from './workloads.ts';

const TURNS = 7;
const REST_MS = 3000;
const WATCHED_MS = 15_000;
const TARGET_MS = 4000;
const MS_PER_TICK = 10;

/** The process's own, without the git that it starts. */
function cpuMs(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
}

export async function measure(stage, place) {
  const { seatWith } = await openStall(stage);
  const seller = { agent_command: testAgentArgv(), slots: 30 };
  const seats = [{ mode: 'none' }, await sandboxBehindSocket(stage, place)].map((sandbox) => ({
    seat: seatWith(sandbox.mode, { sandbox, seller }),
    samples: [],
  }));
  for (const { seat } of seats) await seat.restart();
  for (let turn = 0; turn < TURNS; turn++) {
    for (const { seat, samples } of seats) {
      await sleep(REST_MS);
      const offeredAt = performance.now();
      await seat.job();
      samples.push(performance.now() - offeredAt);
    }
  }
  const load = loadavg()[0];
  await seats[0].seat.daemon.stop();

  const { seat } = seats[1];
  const { pid } = seat.daemon;
  const atOnce = [];
  for (const jobs of [0, 3, 30]) {
    const point = waitingPoint();
    const task = (number) => script({ shell: point.command }, { write: `${number}.txt` });
    const atStart = cpuMs(pid);
    const results = Array.from({ length: jobs }, (_, number) => seat.job({ task: task(number) }));
    await point.reached(jobs);
    await sleep(REST_MS);
    const before = cpuMs(pid);
    await sleep(WATCHED_MS);
    const watched = cpuMs(pid) - before;
    const mib = residentMiB(pid);
    point.release();
    await Promise.all(results);
    const whole = cpuMs(pid) - atStart - watched;
    atOnce.push({ jobs, mib, percent: (100 * watched) / WATCHED_MS, whole, load: loadavg()[0] });
  }
  return { times: seats.map(({ samples }) => median(samples)), load, atOnce };
}

export async function clusterFigures() {
  const cluster = await startClusterForSeats();
  const { keys, access, token } = cluster;
  const { times, load, atOnce } = await inLoopbackNamespace(import.meta.filename, 'measure', {
    keys,
    access,
    token,
  }).finally(cluster.stop);
  const [none, pod] = times;
  const [idle] = atOnce;
  const row = ({ jobs, mib, percent, whole, load }) => {
    const each = (amount, unit) => (jobs ? `${figure(amount / jobs)}${unit}` : '');
    return [
      jobs,
      `${figure(mib)} MiB`,
      each(mib - idle.mib, ' MiB'),
      `${figure(percent)}%`,
      each(percent - idle.percent, '%'),
      each(whole, ' ms'),
      figure(load),
    ];
  };
  const added = `${figure(pod - none)} ms`;
  const target = `${figure(TARGET_MS)} ms, ${verdict(pod - none <= TARGET_MS)}`;
  return [
    table(
      ['Offer to result, no sandbox', 'In a Pod', 'Added', 'Target', 'Load average'],
      [[`${figure(none)} ms`, `${figure(pod)} ms`, added, target, figure(load)]],
    ),
    table(
      [
        'Jobs',
        'Memory',
        'For each',
        'Of a core',
        'For each',
        'CPU to start and deliver one',
        'Load average',
      ],
      atOnce.map(row),
    ),
  ].join('\n\n');
}
