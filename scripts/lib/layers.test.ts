import { expect, test } from 'vitest';
import { layerFaults, whyNotImport } from './layers.js';

test.each([
  ['main/market/claims.ts', 'main/git/push.ts', undefined],
  ['main/git/push.ts', 'main/git/tokens.ts', undefined],
  ['main/cli.ts', 'main/practice/demo.ts', undefined],
  ['main/home/key.ts', 'main/node/node.ts', 'node is not below home'],
  ['main/git/push.ts', 'main/agents/pool.ts', 'agents is not below git'],
  ['main/cli/wallet.ts', 'main/wallet/books.ts', 'a client reaches the node only through the API'],
  ['main/desktop/app.ts', 'main/home/home.ts', undefined],
  ['main/cli/demo.ts', 'main/practice/demo.ts', 'only the entries import the practice market'],
  ['main/git/push.ts', 'e2e/support/temp.ts', 'the product imports nothing of the tests'],
  ['main/new/file.ts', 'main/git/push.ts', 'main/new is in no row of scripts/lib/layers.js'],
])('%s importing %s gives %s', (importer, imported, fault) => {
  expect(whyNotImport(importer, imported)).toBe(fault);
});

test('the folders of main/ import in one direction', () => {
  expect(layerFaults()).toEqual([]);
});
