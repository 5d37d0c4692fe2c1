import { setTimeout as sleep } from 'node:timers/promises';
import { systemClock } from '../platform/clock.ts';
import { inBursts } from '../node/operator/bursts.ts';
import { type ChangeTopic, Operator, type OperatorOptions } from '../node/operator/operator.ts';
import { answer } from '../node/operator/requests.ts';
import { createHost } from './host.ts';
import { installNotifications } from './notifications.ts';
import { installPower } from './power.ts';
import { installQuit } from './quit.ts';
import { installTray } from './tray.ts';
import type { AppWindow } from './window.ts';

const CHANGE_BURST_MS = 25;
const QUICK_OPEN_MS = 200;

/** Puts a seat behind the window. Gives the function that answers the window's requests. */
export async function attachSeat(window: AppWindow, options: Omit<OperatorOptions, 'host'>) {
  const windowShown = window.settled();
  const operator = new Operator({
    ...options,
    windowShown,
    host: createHost(window, options.home),
  });
  operator.onChange(
    inBursts<ChangeTopic>(systemClock, CHANGE_BURST_MS, (topics) =>
      window.send({ type: 'changed', topics: [...new Set(topics)] }),
    ),
  );
  installTray(operator, window);
  installNotifications(operator, window);
  installPower(operator);
  installQuit(operator);
  // A first answer that has the seat in it saves the window a drawing; a keychain may take longer.
  await Promise.race([operator.open(), sleep(QUICK_OPEN_MS)]);
  return (name: unknown, payload: unknown) => answer(operator, name, payload);
}
