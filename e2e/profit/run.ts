// Prints the table of docs/profit.md: node e2e/profit/run.ts [first seed] [last seed]
import { makeJobs, MARKETS } from './market.ts';
import { compareStrategies, UNPAID_CAPS } from './strategies.ts';

const [first = 1, last = 10] = process.argv.slice(2).map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
const usd = (amount) =>
  `${amount < 0 ? '−' : ''}$${Math.abs(Math.round(amount)).toLocaleString('en-US')}`;
const percent = (share) => `${Math.round(share * 100)}%`;
const row = (...cells) => process.stdout.write(`| ${cells.join(' | ')} |\n`);

row(
  'Market',
  'Unpaid cap',
  'Claim everything',
  'Best fixed price',
  'Estimates',
  'Against fixed',
  'Worst seed',
  'In range',
  'With a stop-loss',
);
row('---', '---', ...Array(7).fill('--:'));
for (const [name, market] of Object.entries(MARKETS)) {
  for (const [capName, cap] of Object.entries(UNPAID_CAPS)) {
    const results = seeds.map((seed) => compareStrategies(makeJobs(seed, market), cap));
    const mean = (key) => results.reduce((total, result) => total + result[key], 0) / seeds.length;
    row(
      name,
      capName,
      ...['everythingUsd', 'fixedUsd', 'estimatesUsd'].map(mean).map(usd),
      percent(mean('estimatesUsd') / mean('fixedUsd')),
      percent(Math.min(...results.map(({ estimatesUsd, fixedUsd }) => estimatesUsd / fixedUsd))),
      percent(mean('inRange')),
      usd(mean('stopLossUsd')),
    );
  }
}
