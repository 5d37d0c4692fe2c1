import { execFileSync, spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { scriptedAgentArgv } from './scripted-agent.ts';
import { SAMPLE_TASK } from './scripted-work.ts';

async function openSession(stepMs?) {
  const [program, ...args] = scriptedAgentArgv(stepMs);
  const child = spawn(program, args, { env: {} });
  onTestFinished(() => void child.kill());
  const updates = [];
  const { agent } = client({ name: 'test' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  const about = await agent.request('initialize', { protocolVersion: 1 });
  const cwd = tempDir();
  const { sessionId } = await agent.request('session/new', { cwd, mcpServers: [] });
  return {
    about,
    cwd,
    updates,
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    prompt: (text) =>
      agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }),
    cancel: () => agent.notify('session/cancel', { sessionId }),
  };
}

test('passes the probe and says that it is scripted', async () => {
  const { about, prompt, read } = await openSession();
  await prompt('Write maxplayer-probe-12-345 into probe.txt.');
  expect(read('probe.txt')).toBe('maxplayer-probe-12-345\n');
  expect(about).toMatchObject({ protocolVersion: 1, agentInfo: { name: 'scripted' } });
});

test('does the sample task, streams its steps, and its tests pass', async () => {
  const { cwd, prompt, updates } = await openSession();
  const { stopReason, usage } = await prompt(SAMPLE_TASK);
  expect([stopReason, usage.outputTokens > 0]).toEqual(['end_turn', true]);
  await expect.poll(() => updates.at(-1)?.content?.text).toContain('Added slugify.mjs');
  expect(updates.flatMap(({ title }) => title ?? [])).toContain('Write slugify.test.mjs');
  const report = execFileSync(process.execPath, ['--test'], { cwd, env: {}, encoding: 'utf8' });
  expect(report).toMatch(/pass 2/);
});

test('adds to the notes for any other task', async () => {
  const { cwd, prompt, read } = await openSession();
  writeFileSync(join(cwd, 'NOTES.md'), 'Earlier notes.\n');
  await prompt('Port the parser.\n\nRules of the seat.');
  expect(read('NOTES.md')).toMatch(/^Earlier notes\.\n.*> Port the parser\.\n.*scripted/s);
});

test('answers a question inline when the prompt allows it', async () => {
  const { cwd, prompt, updates } = await openSession();
  await prompt('What is ecash?\n\nYou may begin your answer with MAXPLAYER-ANSWER-V1.');
  await expect.poll(() => updates.at(-1)?.content?.text).toMatch(/^MAXPLAYER-ANSWER-V1\n/);
  expect(readdirSync(cwd)).toEqual([]);
});

test('stops when cancelled', async () => {
  const { prompt, cancel } = await openSession(1000);
  const turn = prompt(SAMPLE_TASK);
  await cancel();
  expect((await turn).stopReason).toBe('cancelled');
});
