// A node in this process, for the window, for `boxseat seller`, or for one command.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '../api/client.ts';
import type { LocalSeatOptions } from '../api/local-seat.ts';
import { connectToHome, noSeat } from '../api/socket.ts';
import type { HostedMarket } from '../home/config/hosted-market.ts';
import { homeAt } from '../home/home.ts';
import { holdsSeat } from '../home/keys.ts';
import { startAlerts } from './alerts/start-alerts.ts';
import { ApiServer, STOPPED } from './api-server.ts';
import type { Markets } from './operator/open-seat.ts';
import { Operator, type OperatorOptions } from './operator/operator.ts';
import { openSession } from './session.ts';

const QUICK_OPEN_MS = 200;

/** It takes the home when its operator first opens a seat. */
export function createLocalNode(options: Omit<OperatorOptions, 'homeHolder'>) {
  const server: ApiServer = new ApiServer((closed) => openSession(operator, closed, false));
  const operator = new Operator({ ...options, homeHolder: server });
  const closed = operator.closed.then(() => STOPPED);
  const stopAlerts = options.holder === 'command' ? undefined : startAlerts(operator, options.home);
  void closed.then(stopAlerts);
  const client: Client = {
    ...openSession(operator, closed, true),
    inProcess: true,
    async close() {
      // Another command may be at work through this one.
      if (options.holder === 'command') await server.closeWhenUnused();
      await operator.close();
    },
  };
  return { operator, server, client, stopAlerts };
}

export async function openLocalSeat(options: LocalSeatOptions & Markets): Promise<Client> {
  const running = await connectToHome(options.homeDir);
  if (running && running.node.holder !== 'command') return running;
  await running?.close();
  if (options.attachOnly) throw noSeat(options.homeDir);
  const home = homeAt(options.homeDir);
  const { operator, client } = createLocalNode({ ...options, home, holder: 'window' });
  // A first answer that has the seat in it saves the window a drawing; a keychain may take longer.
  await Promise.race([operator.open(), sleep(QUICK_OPEN_MS)]);
  return client;
}

export function openForReading(homeDir: string): Client {
  return createLocalNode({ home: homeAt(homeDir), holder: 'command' }).client;
}

export async function openForCommand(homeDir: string, hosted?: HostedMarket): Promise<Client> {
  const home = homeAt(homeDir);
  const { server, client } = createLocalNode({ home, hosted, holder: 'command' });
  // A folder with no seat is left untouched until a request puts one there.
  if (holdsSeat(home)) await server.hold(home, { wait: false });
  return client;
}
