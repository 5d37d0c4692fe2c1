// `boxseat seller`: a node with no window.
import { existsSync } from 'node:fs';
import { Problem, problemFrom, reasonOf } from '../platform/problem.ts';
import type { SellerOptions } from '../api/local-seat.ts';
import { type ConfigPatch, loadConfig } from '../home/config/load.ts';
import { saveConfig } from '../home/config/save.ts';
import { type Home, homeAt } from '../home/home.ts';
import { createKey } from '../home/key.ts';
import { holdsSeat, pubkeyOf } from '../home/keys.ts';
import { whyNoAgentIsSet } from './agent-settings.ts';
import { createLocalNode } from './local-node.ts';

export async function runSeller(options: SellerOptions): Promise<{ pubkey: string }> {
  const { overrides, logTo, unsafeNoSandbox, skipDoctor } = options;
  const home = homeAt(options.homeDir);
  checkSettings(home, overrides);
  const nodeOptions = { unsafeNoSandbox, skipDoctor };
  const { operator, server, client, stopAlerts } = createLocalNode({
    home,
    holder: 'seller',
    overrides,
    nodeOptions,
  });
  await server.hold(home);
  try {
    if (!holdsSeat(home)) {
      createKey(home);
      logTo(`Created a new seat in ${home.dir}. Back it up with "boxseat export FILE".\n`);
    }
    // A first run keeps its flags, so that the doctor and the next run have something to go on.
    if (!existsSync(home.configFile)) saveConfig(home, overrides);
    const pubkey = pubkeyOf(home);
    operator.onLog(logTo);
    const ended = Promise.race([options.interrupted, operator.closed]);
    const start = async () => {
      await operator.open();
      if (operator.state === 'locked') await options.onLocked(client);
      // Only the first start is fatal. Later the seat stays up, to say what is wrong.
      await operator.started();
    };
    await Promise.race([start().then(() => ended), ended]);
    return { pubkey };
  } finally {
    // Before the close, which forgets the failure.
    if (operator.state === 'failed') await stopAlerts?.();
    await operator.close();
  }
}

/** Everything is checked before anything is written, so that a mistake changes nothing. */
function checkSettings(home: Home, overrides: ConfigPatch): void {
  loadConfig(home);
  let complaint;
  try {
    complaint = whyNoAgentIsSet(loadConfig(home, overrides).config);
  } catch (error) {
    throw new Problem('usage', asFlagNames(reasonOf(error).sentence));
  }
  if (!complaint) return;
  throw problemFrom(overrides.seller?.agents ? { ...complaint, code: 'usage' } : complaint);
}

/** Each flag is named after its key. */
function asFlagNames(sentence: string): string {
  return sentence
    .replace('config.toml: ', '')
    .replace(/\b(?:seller|profile)\.(\w+)/g, (_, key: string) => `--${key.replaceAll('_', '-')}`);
}
