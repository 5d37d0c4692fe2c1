import * as z from 'zod/mini';
import { nothing, takes } from '../request.ts';
import type { SettingsView } from '../views/config.ts';
import type { SandboxTest } from '../views/sandbox.ts';

export const settingRequests = {
  settings: takes(nothing).gives<SettingsView>(),
  // Saving checks the whole result against the config's own schema, which has the better messages.
  saveSettings: takes(z.record(z.string(), z.json())).gives(),
  testSandbox: takes(nothing).gives<SandboxTest>(),
};
