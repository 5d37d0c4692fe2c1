import { Problem, reasonOf } from '../platform/problem.ts';
import { dispatch } from '../api/dispatch.ts';
import type { OpenLocalSeat } from '../api/local-seat.ts';
import type { RequestName } from '../api/requests.ts';
import type { Home } from '../home/home.ts';
import type { Reply } from '../../preload/contract.ts';
import { DESKTOP_HANDLERS } from './handlers.ts';
import { keychain } from './keychain.ts';
import { installNotifications } from './notifications.ts';
import { installPower } from './power.ts';
import type { Preferences } from './preferences.ts';
import { installQuit } from './quit.ts';
import { DESKTOP_REQUESTS } from './requests.ts';
import type { SeatConnection } from './seats/connection.ts';
import { Seats } from './seats/seats.ts';
import { installTray } from './tray.ts';
import type { AppWindow } from './window.ts';

export interface PageRequest {
  /** The seat that the asking page was loaded for. */
  seatId: string;
  name: string;
  input: unknown;
}

/** Tells the page when to read again: the shown seat has changed, or the way to it has. */
function keepPageCurrent(window: AppWindow, seats: Seats, preferences: Preferences): void {
  preferences.onChange(() => window.send({ type: 'changed', topics: ['preferences'] }));
  seats.onEvent(({ event, from }) => {
    if (from === seats.shown && event.type === 'changed')
      window.send({ type: 'changed', topics: [...event.topics] });
  });
  let known = seats.shown.client;
  seats.onChange(() => {
    const { client } = seats.shown;
    window.showSeat(seats.shownId);
    window.send({ type: 'changed', topics: [client && client !== known ? 'app' : 'preferences'] });
    known = client;
  });
}

async function askSeat(seat: SeatConnection, { name, input }: PageRequest): Promise<unknown> {
  try {
    return await seat.request(name as RequestName, input as never);
  } catch (error) {
    if (reasonOf(error).code !== 'locked' || seat.client?.inProcess) throw error;
    // A seat that has not opened at all has a screen for that.
    if (name === 'overview' || (await seat.request('overview')).state === 'locked') throw error;
    throw new Problem('passphrase_needed', 'The seat needs its passphrase for this.');
  }
}

/** Puts the seats behind the window. Gives the function that answers the page's requests. */
export async function attachSeats(
  { window, home, preferences }: { window: AppWindow; home: Home; preferences: Preferences },
  openLocalSeat: OpenLocalSeat,
) {
  const windowShown = window.settled();
  const seats = new Seats(home.dir, (attachOnly) =>
    openLocalSeat({
      homeDir: home.dir,
      marketChoice: preferences,
      keychain,
      windowShown,
      attachOnly,
    }),
  );
  const notifications = installNotifications(seats, preferences, window);
  installPower(seats, preferences);
  installQuit(seats);
  installTray(seats, window);
  await seats.start();
  keepPageCurrent(window, seats, preferences);

  const desktop = {
    window,
    home,
    preferences,
    seats,
    notifications,
    chosenFiles: new Set<string>(),
  };
  const answer = (request: PageRequest) => {
    // What was begun for one seat must never be finished on another.
    if (request.seatId !== seats.shownId)
      throw new Problem('not_connected', 'The window now shows another seat.');
    return Object.hasOwn(DESKTOP_REQUESTS, request.name)
      ? dispatch(DESKTOP_REQUESTS, DESKTOP_HANDLERS, desktop, request)
      : askSeat(seats.shown, request);
  };
  return async (request: PageRequest): Promise<Reply<unknown>> => {
    try {
      return { ok: true, value: await answer(request) };
    } catch (error) {
      return { ok: false, reason: reasonOf(error) };
    }
  };
}
