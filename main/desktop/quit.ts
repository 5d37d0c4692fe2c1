import { app, dialog } from 'electron';
import { count } from '../platform/text.ts';
import type { Operator } from '../node/operator/operator.ts';

const CHOICES = ['Finish, then quit', 'Quit now', 'Cancel'] as const;

async function askAbout(busy: number) {
  const { response } = await dialog.showMessageBox({
    type: 'question',
    title: 'Quit Boxseat',
    message: `Boxseat is working on ${count(busy, 'job')}.`,
    detail:
      'It can take no new work and quit when that is finished. If you quit now, a market job starts again with Boxseat, if its deadline allows, and a mission of your own fails.',
    buttons: [...CHOICES],
    defaultId: 0,
    cancelId: 2,
  });
  return CHOICES[response];
}

/** The seat always closes before the process ends, so that it can say that it is leaving. */
export function installQuit(operator: Operator): void {
  let state: 'selling' | 'asking' | 'draining' | 'closing' | 'closed' = 'selling';

  const close = async () => {
    if (state === 'closing' || state === 'closed') return;
    state = 'closing';
    await operator.close();
    state = 'closed';
    app.quit();
  };
  const closeIfDrained = () => {
    if (state === 'draining' && !operator.overview().seat?.busy) void close();
  };
  const decide = async () => {
    const busy = operator.overview().seat?.busy;
    if (!busy) return close();
    state = 'asking';
    const choice = await askAbout(busy);
    if (state !== 'asking') return;
    if (choice === 'Quit now') return close();
    state = choice === 'Cancel' ? 'selling' : 'draining';
    operator.hold('draining', state === 'draining');
    closeIfDrained();
  };

  operator.onOverview(closeIfDrained);
  app.on('before-quit', (event) => {
    if (state === 'closed') return;
    event.preventDefault();
    if (state === 'selling' || state === 'draining') void decide();
  });
  // Nobody is there to answer a question when the terminal or the session goes away.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void close());
}
