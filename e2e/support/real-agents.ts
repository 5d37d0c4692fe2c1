import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { adapterDir } from '../../main/agents/discovery.ts';
import { installAdapter } from '../../main/agents/install.ts';
import { PRESETS } from '../../main/agents/presets.ts';
import { homeAt } from '../../main/home/home.ts';

/** Installs a preset's pinned agent into the tests' cache, once, and gives its folder of programs. */
export async function realAgentFolder(id: string) {
  const { adapter, argv } = PRESETS.get(id);
  const cache = homeAt(join(homedir(), '.cache/boxseat', `${id}-adapter-${adapter.version}`));
  const programs = join(adapterDir(cache, argv[0]), 'node_modules/.bin');
  if (!existsSync(programs)) await installAdapter(id, { home: cache });
  return programs;
}
