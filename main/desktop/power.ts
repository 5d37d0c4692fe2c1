import { powerMonitor, powerSaveBlocker } from 'electron';
import { every, systemClock } from '../platform/clock.ts';
import { isTooLow, readBattery } from './battery.ts';
import type { Preferences } from './preferences.ts';
import type { SeatConnection } from './seats/connection.ts';
import type { Seats } from './seats/seats.ts';

const BATTERY_CHECK_MS = 120_000;

/** This computer's sleep and battery matter only to the seat that runs on it. */
export function installPower({ local }: Seats, preferences: Preferences): void {
  powerMonitor.on('resume', () => void local.request('reconnect').catch(() => {}));
  stayAwakeWhileBusy(local, preferences);
  void watchBattery(local, preferences);
}

function stayAwakeWhileBusy(local: SeatConnection, preferences: Preferences): void {
  let blocker: number | undefined;
  const stayAwake = (wanted: boolean) => {
    if (wanted) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };
  local.onEvent((event) => {
    if (event.type === 'overview')
      stayAwake(preferences.values.stayAwake && !!event.overview.seat?.busy);
  });
  local.onChange(() => local.client ?? stayAwake(false));
}

/** No system reports a falling charge, so it is read now and then, but only if there is a battery. */
async function watchBattery(local: SeatConnection, preferences: Preferences): Promise<void> {
  const check = async () => {
    const held = isTooLow(await readBattery(), preferences.values.lowBatteryPercent);
    // In a seat that outlives the window, nothing would lift the hold.
    if (local.client?.inProcess)
      await local.request('setHold', { code: 'low_battery', held }).catch(() => {});
  };
  if (!(await readBattery())) return;
  const recheck = () => void check();
  recheck();
  every(systemClock, BATTERY_CHECK_MS, recheck);
  local.onChange(recheck);
  preferences.onChange(recheck);
  powerMonitor.on('on-ac', recheck).on('on-battery', recheck).on('resume', recheck);
}
