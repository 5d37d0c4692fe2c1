import { reasonOf } from '../../platform/problem.ts';
import type { SettingsView } from '../../api/views/config.ts';
import type { Home } from '../../home/home.ts';
import { type ConfigPatch, loadConfig } from '../../home/config/load.ts';
import { withOldFormsRead } from '../../home/config/old-forms.ts';
import { configSchema } from '../../home/config/schema.ts';
import { mergeTables } from '../../home/config/tables.ts';
import { readToml } from '../../home/config/toml.ts';
import type { settingRequests } from '../../api/requests/settings.ts';
import type { Handlers } from './types.ts';

function readSettings(home: Home): SettingsView {
  try {
    return { values: loadConfig(home).config, homeDir: home.dir };
  } catch (error) {
    const view = {
      values: { ...configSchema.parse({}) },
      problem: reasonOf(error),
      homeDir: home.dir,
    };
    try {
      const written = withOldFormsRead(readToml(home.configFile));
      return { ...view, values: mergeTables(view.values, written) };
    } catch {
      // The values are then only the defaults, which a client must not show as the operator's.
      return { ...view, problem: { ...view.problem, code: 'config_unreadable' } };
    }
  }
}

export const settingHandlers: Handlers<typeof settingRequests> = {
  settings: ({ home }) => readSettings(home),
  async saveSettings(operator, patch) {
    const sweepTo = (patch as ConfigPatch).wallet?.sweep_to;
    if (sweepTo && sweepTo !== operator.openNode?.config().wallet.sweep_to) {
      await operator.openNode?.wallet.checkSweepAddress(sweepTo);
    }
    return operator.saveSettings(patch as ConfigPatch);
  },
  async testSandbox({ node }) {
    const sandbox = node.sandboxAsSaved();
    const test = await sandbox.selfTest();
    const unenforced = test.confined ? await sandbox.unenforced() : [];
    return { ...test, unenforced, onCluster: sandbox.mode === 'kubernetes' };
  },
};
