import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e/desktop',
  testMatch: '*.spec.ts',
  // The tests share one display and one notification daemon.
  workers: 1,
  // Deadlines this long catch only a hang.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
});
