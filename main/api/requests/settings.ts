import * as z from 'zod/mini';
import { nothing, takes } from '../request.ts';
import type { SettingsView } from '../views/config.ts';
import type { SandboxTest } from '../views/sandbox.ts';

/** A sweep spends. */
const redirectsSweep = ({ wallet }: { wallet?: unknown }) =>
  typeof wallet === 'object' && wallet !== null && 'sweep_to' in wallet;

export const settingRequests = {
  settings: takes(nothing).gives<SettingsView>(),
  // Saving checks the whole result against the config's own schema, which has the better messages.
  saveSettings: takes(z.record(z.string(), z.json()), redirectsSweep).gives(),
  testSandbox: takes(nothing).gives<SandboxTest>(),
};
