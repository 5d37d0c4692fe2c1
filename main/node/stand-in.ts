import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemClock } from '../common/clock.ts';
import { silentLog } from '../common/log.ts';
import type { Config } from '../config/config.ts';
import { type Home, homeAt } from '../config/home.ts';
import { HOSTED_MARKET } from '../config/hosted-market.ts';
import { Store } from '../store/store.ts';
import { assemble, type Assembly } from './assemble.ts';
import { type Keys, redactorFor } from './keys.ts';

/**
 * The home's agents, sandbox and remote, put together for a test beside the process that holds the
 * home. It reads the home's key and settings, and writes only to a scratch folder.
 */
export async function withStandIn<T>(
  { home, keys, config }: { home: Home; keys: Keys; config: Config },
  work: (standIn: Assembly) => Promise<T>,
): Promise<T> {
  const scratch = homeAt(mkdtempSync(join(tmpdir(), 'boxseat-doctor-')));
  const { workDir, gitDir, missionsDir } = scratch;
  const store = new Store(':memory:');
  copyFacts(home, store);
  const standIn = await assemble({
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
    return await work(standIn);
  } finally {
    await standIn.agents.stop();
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
