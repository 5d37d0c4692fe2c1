import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startAccountServer } from '../../e2e/support/account-server.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { openForCommand } from '../node/local-node.ts';
import { addLinkCommand } from './link.ts';
import { createProgram } from './program.ts';

const EMAIL = 'seller@example.com';

async function homeOn(relayUrl?) {
  const server = await startAccountServer();
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  onTestFinished(() => server.close());
  const home = tempDir();
  writeFileSync(join(home, 'key'), `${'02'.repeat(32)}\n`, { mode: 0o600 });
  const relay = relayUrl ?? server.hosted.relayUrl;
  const config = `relay_url = "${relay}"\naccepted_mints = ["https://127.0.0.1:9"]\n`;
  writeFileSync(join(home, 'config.toml'), config);
  async function link(...flags) {
    const program = createProgram(async () => ({
      openForCommand: (dir) => openForCommand(dir, server.hosted),
    }));
    addLinkCommand(program);
    await program.parseAsync(['link', '--json', '--home', home, ...flags], { from: 'user' });
    return JSON.parse(write.mock.lastCall[0]);
  }
  return { server, link };
}

test('a script links a home in two commands', async () => {
  const { server, link } = await homeOn();
  expect(await link('--status')).toEqual({ status: 'not_linked' });
  expect(await link('--email', EMAIL)).toMatchObject({ status: 'code_sent', max_attempts: 5 });
  await link('--code', server.codeFor(EMAIL), '--entered-by', 'human', '--product-news', 'off');
  expect(await link('--status')).toMatchObject({ status: 'linked', marketing: 'unsubscribed' });
  expect([...server.links.values()]).toMatchObject([{ code_entered_by: 'human' }]);
});

test('a seat on another relay tells the hosted market nothing', async () => {
  const { server, link } = await homeOn('ws://127.0.0.1:9');
  await expect(link('--email', EMAIL)).rejects.toMatchObject({ code: 'not_hosted' });
  expect(server.requests).toEqual([]);
});
