import { powerMonitor, powerSaveBlocker } from 'electron';
import { every, systemClock } from '../platform/clock.ts';
import { isTooLow, readBattery } from '../node/operator/battery.ts';
import type { Operator } from '../node/operator/operator.ts';

const BATTERY_CHECK_MS = 120_000;

export function installPower(operator: Operator): void {
  powerMonitor.on('resume', () => operator.wake());
  stayAwakeWhileBusy(operator);
  void watchBattery(operator);
}

function stayAwakeWhileBusy(operator: Operator): void {
  let blocker: number | undefined;
  operator.onOverview(({ seat }) => {
    if (operator.preferences.values.stayAwake && seat?.busy) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  });
}

/** No system reports a falling charge, so it is read now and then, but only if there is a battery. */
async function watchBattery(operator: Operator): Promise<void> {
  const check = async () => {
    const battery = await readBattery();
    const { lowBatteryPercent } = operator.preferences.values;
    operator.hold('low_battery', isTooLow(battery, lowBatteryPercent));
    return battery;
  };
  if (!(await check())) return;
  const recheck = () => void check();
  every(systemClock, BATTERY_CHECK_MS, recheck);
  operator.preferences.onChange(recheck);
  powerMonitor.on('on-ac', recheck).on('on-battery', recheck).on('resume', recheck);
}
