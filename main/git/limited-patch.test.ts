import { expect, test } from 'vitest';
import { limitPatch } from './limited-patch.ts';

const part = (name, body) => `diff --git a/${name} b/${name}\n@@ -0,0 +1 @@\n${body}`;

async function* inChunks(text, size) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test.each([1, 7, 65_536])('a small patch comes whole, in chunks of %i bytes', async (size) => {
  const patch = part('é', '+ü\n \n\n+diff --git a/x b/x\n') + part('b', '+b\n');
  expect(await limitPatch(inChunks(patch, size), 1000)).toEqual({
    patch,
    truncated: false,
    cutFiles: [],
  });
});

test('a file of 200,000 lines and one of a single huge line are cut, and hide nothing after them', async () => {
  const [link, last] = [
    part('a', '-was a file\n') + part('a', '+is a link\n'),
    part('z', '+small\n'),
  ];
  const whole =
    link + part('big', '+line\n'.repeat(200_000)) + part('min.js', `+${'x'.repeat(3e6)}\n`) + last;
  const { patch, truncated, cutFiles } = await limitPatch(inChunks(whole, 65_536), 2 ** 20);
  expect([truncated, cutFiles, patch.startsWith(link), patch.endsWith(last)]).toEqual([
    false,
    [1, 2],
    true,
    true,
  ]);
  expect(patch.length).toBeLessThan(21_000);
});
