import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const TAKES_MINUTES = /real-mint|sweep-|move\/crash|packaging\/|interop\/|simulation\.test/;

/** A long file that starts last keeps the run going on one core. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (TAKES_MINUTES.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig({
  test: {
    include: ['{main,preload,renderer,scripts,e2e}/**/*.test.{ts,tsx}'],
    globalSetup: ['scripts/lib/helpers.js', 'scripts/lib/drift-table.js'],
    // Tests start real servers and sandboxes; a deadline this long catches only a hang.
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 25 }, requireAssertions: true },
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
  },
});
