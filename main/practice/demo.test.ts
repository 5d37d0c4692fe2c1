import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from '../home/home.ts';
import { openNode } from '../node/node.ts';
import { runDemo } from './demo.ts';
import { startPracticeMarket } from './market.ts';

function demo(wire, interrupted = new Promise(() => {})) {
  const temp = tempDir();
  vi.stubEnv('TMPDIR', temp);
  onTestFinished(() => void vi.unstubAllEnvs());
  const story = [];
  const result = runDemo({ wire, interrupted, narrate: (line) => story.push(line) });
  return { result, story, leftovers: () => readdirSync(temp) };
}

test.each(['v1', 'v2-public', 'v2-private'])(
  'the demo earns its price on %s and leaves nothing',
  async (wire) => {
    // Podman leaves processes of its own behind, whatever it is asked.
    const bin = tempDir();
    writeFileSync(join(bin, 'podman'), '#!/bin/sh\n: > "$0.ran"\n', { mode: 0o755 });
    vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
    const { result, story, leftovers } = demo(wire);
    expect(await result).toEqual({
      paidSats: 100,
      commit: expect.stringMatching(/^[0-9a-f]{40}$/),
    });
    expect(story.join('\n')).toMatch(/play money.*scripted.*slugify.*award.*deliver.*paid/is);
    expect(leftovers()).toEqual([]);
    expect(readdirSync(bin)).toEqual(['podman']);
  },
);

test('an interrupted demo leaves nothing', async () => {
  const { result, leftovers } = demo('v1', Promise.resolve());
  await expect(result).rejects.toMatchObject({ code: 'interrupted' });
  expect(leftovers()).toEqual([]);
});

test('a balance earned in practice still shows, grows and spends after a restart', async () => {
  const home = homeAt(tempDir());
  async function earn(task, total) {
    const market = await startPracticeMarket(home, 0);
    const node = await openNode({ home, ...market.nodeOptions, env: {}, skipDoctor: true });
    const close = () => node.stop().then(() => market.close());
    onTestFinished(close);
    await market.postTask(task);
    await node.start();
    await expect.poll(() => node.wallet.balance().totalSats).toBe(total);
    return { node, close };
  }
  await (await earn({ lane: 'v2-private-open', contribution: true }, 100)).close();
  const { node } = await earn({ task: 'What is ecash?', sats: 150, lane: 'v2-public' }, 250);
  const { token } = await node.wallet.send({ sats: 250 });
  await node.wallet.receive(token);
  expect(node.wallet.balance().totalSats).toBe(250);
});
