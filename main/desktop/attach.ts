import { reasonOf } from '../platform/problem.ts';
import { dispatch } from '../api/dispatch.ts';
import type { OpenLocalSeat } from '../api/local-seat.ts';
import type { RequestName } from '../api/requests.ts';
import type { Reply } from '../../preload/contract.ts';
import { type Desktop, DESKTOP_HANDLERS } from './handlers.ts';
import { keychain } from './keychain.ts';
import { installNotifications } from './notifications.ts';
import { installPower } from './power.ts';
import { installQuit } from './quit.ts';
import { DESKTOP_REQUESTS } from './requests.ts';
import { installTray } from './tray.ts';

/** Puts a seat behind the window. Gives the function that answers the window's requests. */
export async function attachSeat(desktop: Desktop, openLocalSeat: OpenLocalSeat) {
  const { window, home, preferences } = desktop;
  const client = await openLocalSeat({
    homeDir: home.dir,
    marketChoice: preferences,
    keychain,
    windowShown: window.settled(),
  });
  client.onEvent((event) => event.type === 'changed' && window.send(event));
  preferences.onChange(() => window.send({ type: 'changed', topics: ['preferences'] }));
  installNotifications(client, preferences, window);
  installPower(client, preferences);
  installQuit(client);
  await installTray(client, window);

  return async (name: string, input: unknown): Promise<Reply<unknown>> => {
    try {
      const value = Object.hasOwn(DESKTOP_REQUESTS, name)
        ? await dispatch(DESKTOP_REQUESTS, DESKTOP_HANDLERS, desktop, { name, input })
        : await client.request(name as RequestName, input as never);
      return { ok: true, value };
    } catch (error) {
      return { ok: false, reason: reasonOf(error) };
    }
  };
}
