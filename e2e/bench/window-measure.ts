// Runs on a virtual display, and writes its samples to the folder that it is given.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startServices } from '../../main/practice/services.ts';
import { Store } from '../../main/home/store/store.ts';
import { liveSeatOn } from '../support/live-home.ts';
import { timedBuyer } from './timed-buyer.ts';
import { flood } from './window-flood.ts';
import { startElectron } from './window-process.ts';
import { storeOffers } from './workloads.ts';

const STARTS = 7;
// Past the checks that follow a start.
const SETTLE_MS = 15_000;
// Holds the seat's poll of each minute.
const TRAY_MS = 60_000;
const SELLING = 'open for work';

const [dir, only] = process.argv.slice(2);
const services = await startServices({ dir: join(dir, 'market') });
const { home } = liveSeatOn(services, join(dir, 'seat'));
const openEmpty = () => startElectron(join(dir, 'empty'), { empty: true });

async function starts() {
  const samples = { empty: [], usable: [] };
  for (let round = 0; round <= STARTS; round++) {
    const empty = openEmpty();
    samples.empty.push(await empty.msUntilOnScreen('Empty'));
    await empty.quit();
    const ours = startElectron(home.dir);
    samples.usable.push(await ours.msUntilOnScreen('Kept today'));
    await ours.drawn(SELLING);
    await ours.quit();
  }
  // The first round fills each side's caches.
  for (const times of Object.values(samples)) times.shift();
  return samples;
}

async function idle() {
  const empty = openEmpty();
  await sleep(SETTLE_MS);
  const emptyMiB = empty.memoryMiB();
  await empty.quit();

  const ours = startElectron(home.dir);
  await ours.drawn(SELLING);
  await sleep(SETTLE_MS);
  const oursMiB = ours.memoryMiB();
  await ours.command('closeWindow');
  await sleep(3000);
  const cpuBefore = ours.cpuMs();
  await sleep(TRAY_MS);
  const trayPercent = ((ours.cpuMs() - cpuBefore) / TRAY_MS) * 100;
  await ours.quit();
  return { emptyMiB, oursMiB, trayPercent };
}

async function busy() {
  const store = new Store(home.storeFile);
  storeOffers(store, timedBuyer(services.server.relay), 100_000);
  store.close();
  const ours = startElectron(home.dir);
  await ours.drawn(SELLING);
  await sleep(SETTLE_MS / 2);
  const measured = await flood(ours, services.server.relay);
  await ours.quit();
  return measured;
}

const samples = {};
for (const [name, measure] of Object.entries({ starts, idle, busy })) {
  if (!only || only === name) samples[name] = await measure();
}
writeFileSync(join(dir, 'samples.json'), JSON.stringify(samples));
await services.close();
