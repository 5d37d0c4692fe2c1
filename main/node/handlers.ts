import type { Requests } from '../api/requests.ts';
import { accountHandlers } from './handlers/account.ts';
import { agentHandlers } from './handlers/agents.ts';
import { alertHandlers } from './handlers/alerts.ts';
import { appHandlers } from './handlers/app.ts';
import type { Handlers } from './handlers/types.ts';
import { keyHandlers } from './handlers/key.ts';
import { missionHandlers } from './handlers/missions.ts';
import { offerHandlers } from './handlers/offers.ts';
import { profitHandlers } from './handlers/profit.ts';
import { reportHandlers } from './handlers/reports.ts';
import { sandboxHandlers } from './handlers/sandbox.ts';
import { settingHandlers } from './handlers/settings.ts';
import { swarmHandlers } from './handlers/swarms.ts';
import { toolchainHandlers } from './handlers/toolchains.ts';
import { walletHandlers } from './handlers/wallet.ts';

export const HANDLERS: Handlers<Requests> = {
  ...appHandlers,
  ...offerHandlers,
  ...swarmHandlers,
  ...missionHandlers,
  ...walletHandlers,
  ...profitHandlers,
  ...reportHandlers,
  ...settingHandlers,
  ...agentHandlers,
  ...sandboxHandlers,
  ...toolchainHandlers,
  ...accountHandlers,
  ...keyHandlers,
  ...alertHandlers,
};
