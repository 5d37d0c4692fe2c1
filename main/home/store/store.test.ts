import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { tempDir } from '../../../e2e/support/temp.ts';
import { FORMAT_VERSION, migrate } from './migrations.ts';
import { Store } from './store.ts';

const newFile = () => join(tempDir(), 'boxseat.sqlite');

function failing(store, work) {
  const undone = () => {
    work();
    throw new Error('undone');
  };
  expect(() => store.transaction(undone)).toThrow('undone');
}

test('effects run after the commit, and not for what was undone', () => {
  const store = new Store(newFile());
  const effects = [];
  store.transaction(() => {
    store.setFact('kept', 1);
    store.afterCommit(() => effects.push('kept'));
    failing(store, () => {
      store.setFact('undone', 1);
      store.afterCommit(() => effects.push('undone'));
    });
    expect(effects).toEqual([]);
  });
  expect([effects, store.fact('kept'), store.fact('undone')]).toEqual([['kept'], 1, undefined]);
});

test('a reader works beside the writer and cannot write', () => {
  const file = newFile();
  new Store(file).setFact('a', { b: 1 });
  const reader = new Store(file, { readOnly: true });
  expect(reader.fact('a')).toEqual({ b: 1 });
  expect(() => reader.setFact('a', 2)).toThrow('its database is read-only');
});

test('a full disk gives a clear error and loses nothing', () => {
  const store = new Store(newFile());
  store.setFact('before', 1);
  store.get('PRAGMA max_page_count = 1');
  expect(() => store.setFact('big', 'x'.repeat(1e6))).toThrow('the disk is full');
  store.get('PRAGMA max_page_count = 100000');
  store.setFact('after', 2);
  expect([store.fact('before'), store.fact('big'), store.fact('after')]).toEqual([1, undefined, 2]);
});

test('an older build refuses newer data and leaves it intact', () => {
  const file = newFile();
  new Store(file).close();
  const newer = new DatabaseSync(file);
  migrate(newer, file, [...Array(FORMAT_VERSION).fill(''), 'CREATE TABLE later (a)']);
  newer.close();
  const bytes = readFileSync(file);
  expect(() => new Store(file)).toThrow('saved by a newer Boxseat');
  expect(readFileSync(file).equals(bytes)).toBe(true);
});

test('a migration backs up first, and one that fails leaves the old format', () => {
  const file = newFile();
  const store = new Store(file);
  store.setFact('kept', 7);
  store.close();
  const db = new DatabaseSync(file);
  const broken = [...Array(FORMAT_VERSION).fill(''), 'DELETE FROM facts; NOT SQL'];
  expect(() => migrate(db, file, broken)).toThrow('syntax error');
  db.close();
  expect(new Store(file).fact('kept')).toBe(7);
  expect(new Store(`${file}.format-${FORMAT_VERSION}.bak`).fact('kept')).toBe(7);
});

test('a damaged file is named as such and left alone', () => {
  const file = newFile();
  writeFileSync(file, 'not a database '.repeat(100));
  expect(() => new Store(file)).toThrow('boxseat.sqlite is damaged');
  expect(readFileSync(file, 'utf8')).toBe('not a database '.repeat(100));
});

test('an effect that throws is reported, after the other effects of its commit have run', () => {
  const store = new Store(':memory:');
  const ran = [];
  const commit = () =>
    store.transaction(() => {
      store.setFact('kept', 1);
      store.afterCommit(() => JSON.parse('{'));
      store.afterCommit(() => ran.push('second'));
    });
  expect(commit).toThrow(SyntaxError);
  expect([ran, store.fact('kept')]).toEqual([['second'], 1]);
});
