import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { readModelKey } from '../../main/agents/model-keys.ts';
import { saveConfig } from '../../main/home/config/save.ts';
import { emptyHome, opened } from '../fixtures/move.fixture.ts';
import { FORMAT_VERSION } from '../../main/home/store/migrations.ts';
import { Store } from '../../main/home/store/store.ts';
import { vaultFileOf } from '../../main/home/vault/vault-file.ts';
import { folderOf, MODEL_KEY, PASSPHRASE } from './stored.ts';

const FORMATS = Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1);
const SHAPE = `SELECT part.name AS part, field.name, field.type, field."notnull", field.pk
  FROM sqlite_schema part LEFT JOIN pragma_table_info(part.name) field ORDER BY 1, 2`;

test.each(FORMATS)('a home stored in format %i opens whole', async (format) => {
  const home = emptyHome();
  saveConfig(home, { relay_url: 'ws://127.0.0.1:9', accepted_mints: ['https://127.0.0.1:9'] });
  copyFileSync(join(folderOf(format), 'vault.json'), vaultFileOf(home));
  const stored = new DatabaseSync(home.storeFile);
  stored.exec(`BEGIN; ${readFileSync(join(folderOf(format), 'store.sql'), 'utf8')} COMMIT`);
  stored.close();

  const { node, keys } = await opened(home, { passphrase: async () => PASSPHRASE });
  const { store, seat, wallet, missions } = node;
  const fresh = new Store(':memory:');
  const advice = 'The tables changed with no migration. See docs/storage.md.';
  expect(store.all(SHAPE), advice).toEqual(fresh.all(SHAPE));
  fresh.close();

  const offers = seat.offers({ limit: 10 }).sort((a, b) => b.amount - a.amount);
  expect(offers.map(({ trade }) => trade?.state)).toEqual(['paid', 'paid', undefined]);
  for (const { id, trade } of offers.slice(0, 2)) {
    expect(seat.offer(id).events.length).toBeGreaterThan(3);
    expect(missions.detail(trade.missionId)).toMatchObject({
      offerId: id,
      trade: { state: 'paid' },
    });
    expect(seat.offer(id).turns).toMatchObject([
      { id, number: 1, state: 'paid', missionId: trade.missionId, paidSats: 100 },
    ]);
    expect(wallet.creditFor(id)).toMatchObject({ priceSats: 100, keptSats: 100 });
  }
  expect(wallet.balance()).toMatchObject({ totalSats: 170, halted: undefined });
  expect(await wallet.sentToken(wallet.transfers()[0].id)).toMatch(/^cashuB/);
  expect(readModelKey(store, keys.cipher, 'claude')).toBe(MODEL_KEY);
});

test('each trade of format 1 becomes a first turn, with every value that it had', () => {
  const { storeFile } = emptyHome();
  mkdirSync(dirname(storeFile), { recursive: true });
  const stored = new DatabaseSync(storeFile);
  stored.exec(`BEGIN; ${readFileSync(join(folderOf(1), 'store.sql'), 'utf8')} COMMIT`);
  // Costs are in tables of their own now.
  stored.exec('ALTER TABLE trades DROP COLUMN model_cost_usd');
  const before = stored.prepare('SELECT *, offer_id AS id FROM trades ORDER BY offer_id').all();
  stored.close();
  const store = new Store(storeFile);
  expect(before).toHaveLength(2);
  expect(store.all('SELECT * FROM turns WHERE number = 1 ORDER BY id')).toMatchObject(before);
  store.close();
});
