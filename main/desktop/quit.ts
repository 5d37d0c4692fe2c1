import { app, dialog } from 'electron';
import type { SeatOverview } from '../api/views/overview.ts';
import { count } from '../platform/text.ts';
import type { Seats } from './seats/seats.ts';

const CHOICES = ['Finish, then quit', 'Quit now', 'Cancel'] as const;

async function askAbout({ busy, unfinished, status }: SeatOverview) {
  const parked = status.parkedSessions;
  const sessions = parked > 0 ? ` It keeps ${count(parked, 'parked session')} either way.` : '';
  const { response } = await dialog.showMessageBox({
    type: 'question',
    title: 'Quit Boxseat',
    message: `Boxseat ${busy > 0 ? 'is working on' : 'has claimed'} ${count(unfinished, 'job')}.`,
    detail: `It can take no new work and quit when that is finished. If you quit now, a market job starts again with Boxseat, if its deadline allows, and a mission of your own fails.${sessions}`,
    buttons: [...CHOICES],
    defaultId: 0,
    cancelId: 2,
  });
  return CHOICES[response];
}

/**
 * A seat in this process always closes before the process ends, so that it can say that it is
 * leaving. Any other seat goes on as it is.
 */
export function installQuit(seats: Seats): void {
  const { local } = seats;
  let state: 'selling' | 'asking' | 'draining' | 'closing' | 'closed' = 'selling';

  const close = async () => {
    if (state === 'closing' || state === 'closed') return;
    state = 'closing';
    await seats.close();
    state = 'closed';
    app.quit();
  };
  const ownSeat = async () =>
    local.client?.inProcess ? (await local.request('overview')).seat : undefined;
  const closeIfDrained = async () => {
    if (state === 'draining' && !(await ownSeat())?.unfinished) await close();
  };
  const decide = async () => {
    const seat = await ownSeat();
    if (!seat?.unfinished) return close();
    state = 'asking';
    const choice = await askAbout(seat);
    if (state !== 'asking') return;
    if (choice === 'Quit now') return close();
    state = choice === 'Cancel' ? 'selling' : 'draining';
    await local.request('setHold', { code: 'draining', held: state === 'draining' });
    await closeIfDrained();
  };

  // As after `boxseat stop`.
  local.onChange(() => void (local.client?.inProcess && local.client.closed.then(close)));
  local.onEvent(({ type }) => type === 'overview' && void closeIfDrained());
  app.on('before-quit', (event) => {
    if (state === 'closed') return;
    event.preventDefault();
    if (state === 'selling' || state === 'draining') void decide();
  });
  // Nobody is there to answer a question when the terminal or the session goes away.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void close());
}
