import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { root } from './shell.js';

/** A folder of main/ imports only from the rows below its own. */
const ROWS = [
  ['index.ts', 'cli.ts'],
  ['desktop', 'cli'],
  ['practice'],
  ['node'],
  ['market'],
  ['missions'],
  ['agents', 'git'],
  ['sandbox', 'wallet'],
  ['home'],
  ['api'],
  ['protocol'],
  ['platform'],
];
const CLIENTS = ['desktop', 'cli'];
/** `home.ts` only says where a home's files are. */
const CLIENTS_MAY_IMPORT = /^main\/((api|protocol|platform)\/|home\/home\.ts$)/;
const RELATIVE_IMPORT = /(?:from|import)\s*\(?['"](\.[^'"]+)['"]/g;

const rowOf = (/** @type {string} */ folder) => ROWS.findIndex((row) => row.includes(folder));

/**
 * Why a file of main/ may not import another, if it may not. Paths are from the project's root.
 * @param {string} importer
 * @param {string} imported
 */
export function whyNotImport(importer, imported) {
  const [, from = ''] = importer.split('/');
  const [top, to = ''] = imported.split('/');
  if (rowOf(from) < 0) return `main/${from} is in no row of scripts/lib/layers.js`;
  if (top === 'e2e') return 'the product imports nothing of the tests';
  if (top !== 'main' || from === to) return undefined;
  if (to === 'practice' && rowOf(from) > 0) return 'only the entries import the practice market';
  if (CLIENTS.includes(from) && !CLIENTS_MAY_IMPORT.test(imported)) {
    return 'a client reaches the node only through the API';
  }
  return rowOf(to) > rowOf(from) ? undefined : `${to} is not below ${from}`;
}

export function layerFaults() {
  const sources = globSync('main/**/*.ts', { cwd: root, exclude: ['**/*.test.ts'] });
  return sources.flatMap((source) => {
    const importer = source.replaceAll(sep, '/');
    const text = readFileSync(join(root, source), 'utf8');
    return [...text.matchAll(RELATIVE_IMPORT)].flatMap(([, path = '']) => {
      const imported = relative(root, join(root, dirname(source), path)).replaceAll(sep, '/');
      const why = whyNotImport(importer, imported);
      return why ? [`${importer} imports ${imported}: ${why}.`] : [];
    });
  });
}
