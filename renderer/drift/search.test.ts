import { expect, test } from 'vitest';
import { matches } from './search.ts';

const row = (clause, more) => ({ clause, title: '', evidence: 'reading', sources: [], ...more });
const ROWS = [
  row('2.1', { spec: 'Waits 300 s.' }),
  row('8.1', { title: 'Delivery commit', evidence: 'peer' }),
  row('8.2'),
  row('11.3-11.6', { covers: ['11.3', '11.4'] }),
  row('V2.1'),
  row('V2.18'),
];

test.each([
  ['§8.1', ['8.1']],
  [' § 8.1. ', ['8.1']],
  ['8.1 COMMIT', ['8.1']],
  ['§8', ['8.1', '8.2']],
  ['2.1', ['2.1']],
  ['§V2.1', ['V2.1']],
  ['v2', ['V2.1', 'V2.18']],
  ['§11.4', ['11.3-11.6']],
  ['§11.3-11.6', ['11.3-11.6']],
  ['300', ['2.1']],
  ['real peer', ['8.1']],
  ['§', ROWS.map(({ clause }) => clause)],
])('%j finds %j', (search, clauses) => {
  expect(ROWS.filter((each) => matches(each, search)).map(({ clause }) => clause)).toEqual(clauses);
});
