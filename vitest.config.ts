import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{main,preload,renderer,scripts,e2e}/**/*.test.{ts,tsx}'],
    globalSetup: ['scripts/lib/helpers.js'],
    // Tests start real servers and sandboxes; a deadline this long catches only a hang.
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 25 }, requireAssertions: true },
    maxWorkers: 3,
  },
});
