// node e2e/faults/simulation/run.ts [first seed] [last seed] [--trace] [--plant] [--put-back FAULT]
// Prints a JSON summary, and exits with 1 if a seed broke an invariant. With a fault planted or put
// back, it stops at the first seed that does.
import { parseArgs } from 'node:util';
import './substitutes/install.ts';
import { putBack } from './substitutes/old-faults.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trace: { type: 'boolean' },
    plant: { type: 'boolean' },
    'put-back': { type: 'string' },
  },
});
const [first = 1, last = first] = positionals.map(Number);
if (values['put-back']) putBack(values['put-back']);
const { simulate } = await import('./simulate.ts');

const summary = { seeds: 0, failures: [], tally: {}, lastDigest: '' };
for (let seed = first; seed <= last; seed++) {
  const { breaches, tally, digest } = await simulate(seed, values);
  summary.seeds++;
  summary.lastDigest = digest;
  if (breaches.length > 0) summary.failures.push({ seed, breaches });
  for (const what of tally) summary.tally[what] = (summary.tally[what] ?? 0) + 1;
  if (breaches.length > 0 || seed % 250 === 0) {
    process.stderr.write(`Seed ${seed}: ${breaches.join('; ') || 'settled'}\n`);
  }
  if (breaches.length > 0 && (values.plant || values['put-back'])) break;
}
process.stdout.write(`${JSON.stringify(summary)}\n`);
process.exitCode = summary.failures.length > 0 ? 1 : 0;
