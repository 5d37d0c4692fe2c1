import { Problem, type Reason, reasonOf } from '../../platform/problem.ts';
import type { Operator } from './operator.ts';
import type { Request } from './request.ts';
import { accountRequests } from './requests/account.ts';
import { agentRequests } from './requests/agents.ts';
import { appRequests } from './requests/app.ts';
import { keyRequests } from './requests/key.ts';
import { missionRequests } from './requests/missions.ts';
import { offerRequests } from './requests/offers.ts';
import { reportRequests } from './requests/reports.ts';
import { settingRequests } from './requests/settings.ts';
import { walletRequests } from './requests/wallet.ts';

export const REQUESTS = {
  ...appRequests,
  ...offerRequests,
  ...missionRequests,
  ...walletRequests,
  ...reportRequests,
  ...settingRequests,
  ...agentRequests,
  ...accountRequests,
  ...keyRequests,
};

export type Requests = typeof REQUESTS;

/** An error would lose its code and its fix on the way to the window, so it travels as a value. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; reason: Reason };

const requestsByName = new Map<unknown, Request<unknown, unknown>>(Object.entries(REQUESTS));

export async function answer(
  operator: Operator,
  name: unknown,
  payload: unknown,
): Promise<Reply<unknown>> {
  try {
    const request = requestsByName.get(name);
    if (!request) throw new Problem('bad_request', 'Boxseat does not know this request.');
    const parsed = request.schema.safeParse(payload);
    if (parsed.success) return { ok: true, value: await request.handle(operator, parsed.data) };
    const faults = parsed.error.issues.map(
      ({ path, message }) => `${path.join('.') || 'the value'} ${message}`,
    );
    throw new Problem('bad_request', `That was refused: ${faults.slice(0, 3).join('; ')}.`);
  } catch (error) {
    return { ok: false, reason: reasonOf(error) };
  }
}
