import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemClock } from '../../platform/clock.ts';
import { writeFileDurably } from '../../platform/files.ts';
import { KeyedQueue } from '../../platform/keyed-queue.ts';
import { explain, reasonOf } from '../../platform/problem.ts';
import { parseJson } from '../../platform/text.ts';
import { loadConfig } from '../../home/config/load.ts';
import type { Home } from '../../home/home.ts';
import type { Operator } from '../operator/operator.ts';
import { Alerts, type Told } from './alerts.ts';
import { postAlert } from './webhook.ts';

const LOOK_EVERY_MS = 15_000;

/** A file of its own, since a store that cannot be opened is one of the things to tell. */
function toldFile(home: Home) {
  const file = join(home.dir, 'alerts.json');
  return {
    told: { ...(existsSync(file) ? (parseJson(readFileSync(file, 'utf8')) as Told) : {}) },
    saveTold: (told: Told) => writeFileDurably(file, `${JSON.stringify(told)}\n`),
  };
}

/** A seat that is locked, or could not open, has only the file. */
function alertSettings({ openNode, home }: Operator) {
  try {
    return (openNode?.config() ?? loadConfig(home).config).alerts;
  } catch {
    return undefined;
  }
}

/** Watches the live seat. The function that it gives sends what is left, and stops. */
export function startAlerts(operator: Operator, liveHome: Home): () => Promise<void> {
  const turns = new KeyedQueue();
  let lastComplaint: string | undefined;
  let alerts: Alerts | undefined;

  function settings() {
    const { market, joined } = operator.marketChoice.values;
    const chosen = market === 'live' && joined ? alertSettings(operator) : undefined;
    return chosen?.webhook_url ? chosen : undefined;
  }

  function complain(error: unknown): false {
    const complaint = explain(reasonOf(error));
    if (complaint !== lastComplaint)
      operator.openNode?.log.warn(`An alert was not sent. ${complaint}`);
    lastComplaint = complaint;
    return false;
  }

  function alertsIfOn(): Alerts | undefined {
    if (!settings()) return undefined;
    return (alerts ??= new Alerts({
      ...toldFile(liveHome),
      clock: systemClock,
      settings,
      overview: () => operator.overview(),
      yesterday: () => operator.openNode?.wallet.earningsByDay(2)[0],
      send: (alert) => postAlert(settings()?.webhook_url ?? '', alert).then(() => true, complain),
    }));
  }

  const inTurn = (work: (alerts: Alerts) => Promise<unknown>) =>
    turns
      .run('alerts', async () => {
        const active = alertsIfOn();
        if (active) await work(active);
      })
      .catch(complain);

  const timer = setInterval(() => void inTurn((on) => on.sendWhatIsDue()), LOOK_EVERY_MS).unref();
  const stopListening = operator.onNews(
    (news) => void inTurn(async (on) => on.note(news) && on.sendWhatIsDue()),
  );
  return async () => {
    clearInterval(timer);
    stopListening();
    await inTurn((on) => on.sendWhatIsDue({ ending: true }));
  };
}
