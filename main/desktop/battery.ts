import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runProgram } from '../platform/process.ts';

export interface Battery {
  percent: number;
  discharging: boolean;
}

/** A limit of 100 means "whenever unplugged", and one of 0 never applies. */
export function isTooLow(battery: Battery | undefined, limitPercent: number): boolean {
  return !!battery?.discharging && (battery.percent < limitPercent || limitPercent === 100);
}

const run = async (program: string, ...args: string[]) =>
  (await runProgram(program, args, { timeout: 10_000, env: process.env })).stdout;

/** Electron does not tell the charge. Undefined when this computer has no battery. */
export async function readBattery(): Promise<Battery | undefined> {
  try {
    if (process.platform === 'darwin') return parsePmset(await run('pmset', '-g', 'batt'));
    if (process.platform === 'win32') return await readWindowsBattery();
    return await readPowerSupplies('/sys/class/power_supply');
  } catch {
    return undefined;
  }
}

export function parsePmset(output: string): Battery | undefined {
  const [, percent, state] = /InternalBattery.*?(\d+)%; ([\w ]+)/.exec(output) ?? [];
  return percent ? { percent: Number(percent), discharging: state === 'discharging' } : undefined;
}

async function readWindowsBattery(): Promise<Battery | undefined> {
  const script =
    'Get-CimInstance Win32_Battery | % { $_.EstimatedChargeRemaining; $_.BatteryStatus }';
  const output = await run('powershell', '-NoProfile', '-Command', script);
  const [percent, status] = output.trim().split(/\s+/);
  return percent ? { percent: Number(percent), discharging: status === '1' } : undefined;
}

export async function readPowerSupplies(folder: string): Promise<Battery | undefined> {
  const batteries: Battery[] = [];
  for (const supply of await readdir(folder)) {
    const read = (name: string) => readFile(join(folder, supply, name), 'utf8').catch(() => '');
    const values = await Promise.all(['type', 'scope', 'capacity', 'status'].map(read));
    const [type, scope, capacity, status] = values.map((value) => value.trim());
    // A mouse or a headset has a battery too.
    if (type !== 'Battery' || scope === 'Device' || !capacity) continue;
    batteries.push({ percent: Number(capacity), discharging: status === 'Discharging' });
  }
  if (batteries.length === 0) return undefined;
  return {
    percent: batteries.reduce((sum, { percent }) => sum + percent, 0) / batteries.length,
    discharging: batteries.some(({ discharging }) => discharging),
  };
}
