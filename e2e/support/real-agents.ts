import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { adapterDir } from '../../main/agents/discovery.ts';
import { installAdapter } from '../../main/agents/install.ts';
import { PRESETS } from '../../main/agents/presets.ts';
import { homeAt } from '../../main/home/home.ts';

/** Installs a preset's pinned agent into the tests' cache, once, and gives its folder of programs. */
export async function realAgentFolder(id: string) {
  const { adapter, argv } = PRESETS.get(id);
  const cache = join(homedir(), '.cache/boxseat', `${id}-adapter-${adapter.version}`);
  const target = adapterDir(homeAt(cache), argv[0]);
  const programs = join(target, 'node_modules/.bin');
  if (existsSync(programs)) return programs;
  // Another test process may be installing it too. The first to finish wins.
  await mkdir(dirname(target), { recursive: true });
  const home = homeAt(await mkdtemp(join(cache, 'installing-')));
  try {
    await installAdapter(id, { home });
    await rename(adapterDir(home, argv[0]), target);
  } catch (error) {
    if (!existsSync(programs)) throw error;
  } finally {
    await rm(home.dir, { recursive: true, force: true });
  }
  return programs;
}
