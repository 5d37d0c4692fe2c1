// Prints the tables of docs/profit.md: node e2e/profit/run.ts [first seed] [last seed]
import { makeJobs, MARKETS } from './market.ts';
import { compareStrategies } from './strategies.ts';

const [first = 1, last = 10] = process.argv.slice(2).map(Number);
const usd = (amount) =>
  `${amount < 0 ? '−' : ''}$${Math.abs(Math.round(amount)).toLocaleString('en-US')}`;
const percent = (share) => `${Math.round(share * 100)}%`;
const row = (...cells) => process.stdout.write(`| ${cells.join(' | ')} |\n`);
const profits = ({ everythingUsd, fixedUsd, estimatesUsd, uncappedUsd, inRange }) => [
  usd(everythingUsd),
  usd(fixedUsd),
  usd(estimatesUsd),
  percent(estimatesUsd / fixedUsd),
  usd(uncappedUsd),
  percent(uncappedUsd / fixedUsd),
  percent(inRange),
];

for (const [name, market] of Object.entries(MARKETS)) {
  process.stdout.write(`\n${name}\n\n`);
  row(
    'Seed',
    'Claim everything',
    'Best fixed price',
    'Estimates',
    'Against fixed',
    'Estimates, no unpaid cap',
    'Against fixed',
    'In range',
  );
  row('---', ...Array(7).fill('--:'));
  const results = [];
  for (let seed = first; seed <= last; seed++) {
    results.push(compareStrategies(makeJobs(seed, market)));
    row(seed, ...profits(results.at(-1)));
  }
  const mean = (key) => [
    key,
    results.reduce((total, result) => total + result[key], 0) / results.length,
  ];
  row('Mean', ...profits(Object.fromEntries(Object.keys(results[0]).map(mean))));
}
