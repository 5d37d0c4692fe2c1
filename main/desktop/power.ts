import { powerMonitor, powerSaveBlocker } from 'electron';
import { every, systemClock } from '../platform/clock.ts';
import { isTooLow, readBattery } from './battery.ts';
import type { Client } from '../api/client.ts';
import type { Preferences } from './preferences.ts';

const BATTERY_CHECK_MS = 120_000;

export function installPower(client: Client, preferences: Preferences): void {
  powerMonitor.on('resume', () => void client.request('reconnect').catch(() => {}));
  stayAwakeWhileBusy(client, preferences);
  void watchBattery(client, preferences);
}

function stayAwakeWhileBusy(client: Client, preferences: Preferences): void {
  let blocker: number | undefined;
  client.onEvent((event) => {
    if (event.type !== 'overview') return;
    if (preferences.values.stayAwake && event.overview.seat?.busy) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  });
}

/** No system reports a falling charge, so it is read now and then, but only if there is a battery. */
async function watchBattery(client: Client, preferences: Preferences): Promise<void> {
  const check = async () => {
    const battery = await readBattery();
    const { lowBatteryPercent } = preferences.values;
    const held = isTooLow(battery, lowBatteryPercent);
    await client.request('setHold', { code: 'low_battery', held }).catch(() => {});
    return battery;
  };
  if (!(await check())) return;
  const recheck = () => void check();
  every(systemClock, BATTERY_CHECK_MS, recheck);
  preferences.onChange(recheck);
  powerMonitor.on('on-ac', recheck).on('on-battery', recheck).on('resume', recheck);
}
