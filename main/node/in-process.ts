import { setTimeout as sleep } from 'node:timers/promises';
import manifest from '../../package.json' with { type: 'json' };
import { inBursts } from '../platform/bursts.ts';
import { systemClock } from '../platform/clock.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Reason } from '../platform/problem.ts';
import type { Client } from '../api/client.ts';
import { dispatch } from '../api/dispatch.ts';
import type { ApiEvent, ChangeTopic } from '../api/events.ts';
import type { LocalSeatOptions } from '../api/local-seat.ts';
import { REQUESTS } from '../api/requests.ts';
import { homeAt } from '../home/home.ts';
import { HANDLERS } from './handlers.ts';
import type { Markets } from './operator/open-seat.ts';
import { Operator } from './operator/operator.ts';

const CHANGE_BURST_MS = 25;
const QUICK_OPEN_MS = 200;

export function clientOf(operator: Operator): Client {
  const events = new Listeners<ApiEvent>();
  const closed = Promise.withResolvers<Reason>();
  operator.onChange(
    inBursts<ChangeTopic>(systemClock, CHANGE_BURST_MS, (topics) =>
      events.emit({ type: 'changed', topics: [...new Set(topics)] }),
    ),
  );
  operator.onOverview((overview) => events.emit({ type: 'overview', overview }));
  operator.onNews((news) => events.emit({ type: 'news', news }));
  return {
    node: { version: manifest.version, holder: 'window', homeDir: operator.home.dir },
    inProcess: true,
    request: (name, ...[input]) => dispatch(REQUESTS, HANDLERS, operator, { name, input }) as never,
    onEvent: events.add,
    closed: closed.promise,
    async close() {
      await operator.close();
      closed.resolve({ code: 'stopped', sentence: 'The seat has stopped.' });
    },
  };
}

export async function openLocalSeat(options: LocalSeatOptions & Markets): Promise<Client> {
  const operator = new Operator({ ...options, home: homeAt(options.homeDir) });
  const client = clientOf(operator);
  // A first answer that has the seat in it saves the window a drawing; a keychain may take longer.
  await Promise.race([operator.open(), sleep(QUICK_OPEN_MS)]);
  return client;
}
