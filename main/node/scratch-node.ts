import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemClock } from '../platform/clock.ts';
import { silentLog } from '../platform/log.ts';
import type { Config } from '../home/config/config.ts';
import { type Home, homeAt } from '../home/home.ts';
import { HOSTED_MARKET } from '../home/config/hosted-market.ts';
import { Store } from '../home/store/store.ts';
import { assemble, type Assembly } from './assemble.ts';
import { type Keys, redactorFor } from '../home/keys.ts';

/**
 * The home's agents, sandbox and remote, put together for a test beside the process that holds the
 * home. It reads the home's key and settings, and writes only to a scratch folder.
 */
export async function withScratchNode<T>(
  { home, keys, config }: { home: Home; keys: Keys; config: Config },
  work: (scratchNode: Assembly) => Promise<T>,
): Promise<T> {
  const scratch = homeAt(mkdtempSync(join(tmpdir(), 'boxseat-doctor-')));
  const { workDir, gitDir, missionsDir } = scratch;
  const store = new Store(':memory:');
  copyFacts(home, store);
  const scratchNode = await assemble({
    home: existsSync(home.dir) ? { ...home, workDir, gitDir, missionsDir } : scratch,
    keys,
    store,
    config: () => config,
    clock: systemClock,
    log: silentLog,
    redact: redactorFor(home, keys),
    hosted: HOSTED_MARKET,
  });
  try {
    return await work(scratchNode);
  } finally {
    await scratchNode.agents.stop();
    store.close();
    rmSync(scratch.dir, { recursive: true, force: true });
  }
}

function copyFacts(home: Home, to: Store): void {
  if (!existsSync(home.storeFile)) return;
  try {
    const from = new Store(home.storeFile, { readOnly: true });
    const facts = from.all<{ name: string; value: string }>('SELECT name, value FROM facts');
    from.close();
    for (const { name, value } of facts) to.setFact(name, JSON.parse(value));
  } catch {
    // The store has a check of its own, which says what is wrong with it.
  }
}
