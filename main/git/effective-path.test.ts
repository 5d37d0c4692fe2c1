import { expect, test } from 'vitest';
import { effectiveDeliveryPath } from './effective-path.ts';

test.each([
  ['docker', undefined, 1000, 'container', 'docker_default'],
  ['docker', undefined, undefined, 'container', 'docker_default'],
  ['docker', undefined, 0, 'host', 'running_as_root'],
  ['docker', true, 0, 'container', 'opted_in'],
  ['docker', false, 1000, 'host', 'opted_out'],
  ['builtin', undefined, 1000, 'host', 'no_container'],
  ['launcher', false, 0, 'host', 'no_container'],
])('mode %s, container_delivery %s, uid %s: %s', (mode, chosen, uid, path, code) => {
  expect(effectiveDeliveryPath({ mode, container_delivery: chosen }, uid)).toMatchObject({
    path,
    reason: { code },
  });
});

test.each(['builtin', 'launcher', 'none'])(
  'container_delivery under %s is refused, with the fix',
  (mode) => {
    expect(() => effectiveDeliveryPath({ mode, container_delivery: true }, 1000)).toThrow(
      expect.objectContaining({
        code: 'container_delivery_needs_docker',
        fix: expect.stringContaining('mode = "docker"'),
      }),
    );
  },
);
