import { randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import { testServer } from '../../e2e/support/practice.ts';
import { script } from '../../e2e/support/test-agent.ts';
import { git, testEngine } from './missions.fixture.ts';

export const WRITE = { write: 'out.txt', text: 'the work\n' };

/** An engine with a real git host to deliver to. */
export async function testStall(keys = {}, more = {}) {
  const server = await testServer();
  const engine = testEngine({ relay_url: server.relayUrl, ...keys }, more);
  const { missions, pubkey } = engine;
  server.git.announce(pubkey, 'work');
  const url = `${server.gitBase}${pubkey}/work.git`;

  function open(steps, terms = {}) {
    const offerId = randomBytes(32).toString('hex');
    const order = {
      offerId,
      task: `Write *it* down.\r\n${script(...steps)}`,
      requestedOutput: 'text/plain',
      jobHash: randomBytes(32).toString('hex'),
      seller: pubkey,
      agentId: 'tester',
      awardedAt: 1_800_000_000,
      deadline: Date.now() + 600_000,
      sources: { scope: 'public' },
      destination: { url, ref: `refs/heads/maxplayer/${offerId.slice(0, 8)}` },
      confidential: false,
      allowInline: false,
      reviewed: false,
      ...terms,
    };
    return { id: missions.openMarketMission(order), order };
  }
  async function run(steps, terms = {}) {
    const { id, order } = open(steps, terms);
    const outcome = await missions.runMarketMission(id);
    await missions.finished(id);
    expect(await missions.runMarketMission(id)).toEqual(outcome);
    return { id, order, outcome, mission: missions.detail(id) };
  }
  async function prompts(id) {
    const { entries } = await missions.transcript(id);
    return entries.flatMap(({ kind, text }) => (kind === 'prompt' ? [text] : []));
  }
  const remote = (...args) => git(server.git.directoryOf(url), ...args);
  const pushedCommits = () =>
    remote('for-each-ref', '--format=%(objectname)', 'refs/heads/maxplayer');
  return { ...engine, server, open, run, prompts, remote, pushedCommits };
}

export const onBase = ({ url, branch, oid }) => ({
  sources: { scope: 'public', base: { kind: 'remote', url, branch, oid } },
});
