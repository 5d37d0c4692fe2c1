import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const EVERY_TEST = '{main,preload,renderer,scripts,e2e}/**/*.test.{ts,tsx}';

/** What `npm test` runs, in under five minutes. `npm run test:full` runs the rest. */
const QUICK = [
  '{renderer,scripts}/**/*.test.{ts,tsx}',
  'main/{api,desktop,home,market,platform,protocol}/**/*.test.ts',
  'main/node/drift/*.test.ts',
  'e2e/{cli/demo,stored/formats}.test.ts',
];

const TAKES_MINUTES =
  /kubernetes|languages|trades\/paths|real-mint|sweep-|move\/crash|packaging\/|interop\/|simulation\.test/;

/** A long file that starts last keeps the run going on one core. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (TAKES_MINUTES.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: QUICK } },
      { extends: true, test: { name: 'full', include: [EVERY_TEST], exclude: QUICK } },
    ],
    globalSetup: ['scripts/lib/helpers.js', 'scripts/lib/drift-table.js'],
    // Tests start real servers and sandboxes; a deadline this long catches only a hang.
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 25 }, requireAssertions: true },
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
  },
});
