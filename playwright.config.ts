import { defineConfig } from '@playwright/test';

const QUICK = 'practice.spec.ts';

export default defineConfig({
  testDir: 'e2e/desktop',
  projects: [
    { name: 'quick', testMatch: QUICK },
    { name: 'full', testMatch: '*.spec.ts', testIgnore: QUICK },
  ],
  // The tests share one display and one notification daemon.
  workers: 1,
  // Deadlines this long catch only a hang.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
});
