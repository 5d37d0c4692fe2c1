import { describe, test } from 'vitest';
import { HOSTILE_JOBS, seatToAttack } from '../fixtures/hostile-jobs.fixture.ts';
import { lacks } from '../support/needs.ts';
import { testImage } from '../support/test-image.ts';

const MODES = {
  builtin: async () => ({}),
  docker: async () => ({
    mode: 'docker',
    engine: 'podman',
    image: await testImage(),
    container_delivery: true,
  }),
};

describe
  .skipIf(lacks({ bwrap: 'bubblewrap', podman: 'podman', runc: 'runc' }))
  .each(Object.keys(MODES))('a hostile job in %s', { timeout: 240_000 }, (mode) => {
  test.each(Object.keys(HOSTILE_JOBS))('%s', async (title) => {
    await HOSTILE_JOBS[title](await seatToAttack(await MODES[mode]()));
  });
});
