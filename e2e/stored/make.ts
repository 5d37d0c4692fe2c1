// Stores today's format as a fixture: a protected seat after real trades for play money.
// Run it with "node e2e/stored/make.ts", after "npm run build".
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setModelKey } from '../../main/agents/model-keys.ts';
import { homeAt } from '../../main/home/home.ts';
import { createKey } from '../../main/home/key.ts';
import { saveConfig } from '../../main/home/config/save.ts';
import { plainKeys } from '../../main/home/keys.ts';
import { openNode } from '../../main/node/node.ts';
import { scriptedAgentArgv } from '../../main/practice/scripted-agent.ts';
import { SAMPLE_TASK } from '../../main/practice/scripted-work.ts';
import { startServices } from '../../main/practice/services.ts';
import { FORMAT_VERSION } from '../../main/home/store/migrations.ts';
import type { Store } from '../../main/home/store/store.ts';
import { protect } from '../../main/home/vault/protection.ts';
import { vaultFileOf } from '../../main/home/vault/vault-file.ts';
import { folderOf, MODEL_KEY, PASSPHRASE } from './stored.ts';

function dump(store: Store): string {
  const parts = store.all<{ type: string; name: string; sql: string }>(
    "SELECT type, name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'",
  );
  const rowsOf = (table: string) => {
    const columns = store.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', table);
    const values = columns.map(({ name }) => `quote("${name}")`).join(" || ', ' || ");
    const rows = store.all<{ row: string }>(`SELECT ${values} AS row FROM ${table}`);
    return rows.map(({ row }) => `INSERT INTO ${table} VALUES (${row})`);
  };
  const statements = parts.flatMap(({ type, name, sql }) => [
    sql,
    ...(type === 'table' ? rowsOf(name) : []),
  ]);
  return [`PRAGMA user_version = ${FORMAT_VERSION}`, ...statements, ''].join(';\n');
}

const scratch = mkdtempSync(join(tmpdir(), 'boxseat-'));
const services = await startServices({ dir: join(scratch, 'market') });
const home = homeAt(join(scratch, 'seat'));
createKey(home);
saveConfig(home, {
  ...services.addresses,
  seller: { agent_command: scriptedAgentArgv(), accept_offers_only_from: [services.buyer.pubkey] },
  sandbox: { allowed_hosts: [] },
});
await protect(home, plainKeys(home), { passphrase: PASSPHRASE });
const node = await openNode({ home, env: { PATH: process.env.PATH }, skipDoctor: true });
try {
  await node.start();
  const seller = node.signer.pubkey;
  await services.buyer.post({ task: 'Too cheap.', sats: 1, seller });
  for (const lane of ['v1', 'v2-private-targeted'] as const) {
    const offerId = await services.buyer.post({ task: SAMPLE_TASK, sats: 100, seller, lane });
    const { state, reason } = await services.buyer.outcome(offerId);
    if (state !== 'paid') throw new Error(`The trade ended as ${state}: ${reason?.sentence}`);
    while (node.seat.offer(offerId)?.trade?.state !== 'paid') await sleep(50);
  }
  await node.wallet.send({ sats: 30 });
  setModelKey(node.store, node.cipher, 'claude', MODEL_KEY);
  const folder = folderOf(FORMAT_VERSION);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'store.sql'), dump(node.store));
  copyFileSync(vaultFileOf(home), join(folder, 'vault.json'));
} finally {
  await node.stop();
  await services.close();
  rmSync(scratch, { recursive: true, force: true });
}
