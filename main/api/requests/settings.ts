import * as z from 'zod/mini';
import { nothing, takes } from '../request.ts';
import type { SettingsView } from '../views/config.ts';
import type { SandboxTest } from '../views/sandbox.ts';

/** A sweep spends, and the money follows a mint to a new address. */
const redirectsMoney = (patch: Record<string, unknown>) =>
  'accepted_mints' in patch ||
  'extra_mints' in patch ||
  (typeof patch.wallet === 'object' && patch.wallet !== null && 'sweep_to' in patch.wallet);

export const settingRequests = {
  settings: takes(nothing).gives<SettingsView>(),
  // Saving checks the whole result against the config's own schema, which has the better messages.
  saveSettings: takes(z.record(z.string(), z.json()), redirectsMoney).gives(),
  testSandbox: takes(nothing).gives<SandboxTest>(),
};
