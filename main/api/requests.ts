// The one table. A request has an entry in its area's file here, and one in node/handlers.
import type { Request } from './request.ts';
import { accountRequests } from './requests/account.ts';
import { agentRequests } from './requests/agents.ts';
import { alertRequests } from './requests/alerts.ts';
import { appRequests } from './requests/app.ts';
import { keyRequests } from './requests/key.ts';
import { missionRequests } from './requests/missions.ts';
import { offerRequests } from './requests/offers.ts';
import { profitRequests } from './requests/profit.ts';
import { reportRequests } from './requests/reports.ts';
import { sandboxRequests } from './requests/sandbox.ts';
import { settingRequests } from './requests/settings.ts';
import { swarmRequests } from './requests/swarms.ts';
import { toolchainRequests } from './requests/toolchains.ts';
import { walletRequests } from './requests/wallet.ts';

export const REQUESTS = {
  ...appRequests,
  ...offerRequests,
  ...swarmRequests,
  ...missionRequests,
  ...walletRequests,
  ...profitRequests,
  ...reportRequests,
  ...settingRequests,
  ...agentRequests,
  ...sandboxRequests,
  ...toolchainRequests,
  ...accountRequests,
  ...keyRequests,
  ...alertRequests,
};

export type Requests = typeof REQUESTS;
export type RequestName = keyof Requests;

export type InputIn<Entry> = Entry extends Request<infer Input, unknown> ? Input : never;
export type OutputIn<Entry> = Entry extends Request<unknown, infer Output> ? Output : never;
export type InputOf<Name extends RequestName> = InputIn<Requests[Name]>;
export type OutputOf<Name extends RequestName> = OutputIn<Requests[Name]>;
