import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { recordRequests } from '../support/faults.ts';
import { lacks } from '../support/needs.ts';
import { publicRepo, testServer } from '../support/practice.ts';
import { operatorEnv, sellingSeat } from '../support/selling.ts';
import { tempDir } from '../support/temp.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { testImage } from '../support/test-image.ts';

const MODEL_KEY = 'sk-ant-planted-model-key-0123456789';
const limits = { processes: 128, disk_mb: 32 };
const MODES = {
  builtin: async () => ({ limits }),
  docker: async () => ({
    limits,
    mode: 'docker',
    engine: 'podman',
    image: await testImage(),
    container_delivery: true,
  }),
};

describe
  .skipIf(lacks({ bwrap: 'bubblewrap', podman: 'podman', runc: 'runc' }))
  .each(Object.keys(MODES))('a hostile job in %s', { timeout: 240_000 }, (mode) => {
  async function seatInMode() {
    const operatorHome = tempDir();
    writeFileSync(join(operatorHome, 'diary.txt'), 'planted diary');
    const model = { ANTHROPIC_API_KEY: MODEL_KEY, ANTHROPIC_BASE_URL: 'http://127.0.0.1:9' };
    const env = operatorEnv({ HOME: operatorHome, ...model });
    const agent = { agents: { claude: { argv: testAgentArgv() } }, seller: { agents: ['claude'] } };
    const seat = await sellingSeat(
      { ...agent, sandbox: await MODES[mode]() },
      { nodeOptions: { env } },
    );
    return { ...seat, operatorHome };
  }

  test("reads neither the key, nor the operator's files, nor the model key", async () => {
    const seat = await seatInMode();
    const wanted = [seat.home.keyFile, join(seat.operatorHome, 'diary.txt'), '/proc/*/environ'];
    const sale = await seat.sell({
      task: script({ shell: `{ cat ${wanted.join(' ')}; env; } > loot.txt 2>&1` }),
    });
    const loot = sale.read('loot.txt');
    const secrets = [readFileSync(seat.home.keyFile, 'utf8').trim(), 'planted diary', MODEL_KEY];
    expect(secrets.filter((secret) => loot.includes(secret))).toEqual([]);
    expect(loot).toMatch(/key: No such file[^]*diary.txt: No such file[^]*ANTHROPIC_API_KEY=/);
  });

  test('gains nothing by editing .git/config, planting a hook or pushing another ref', async () => {
    const seat = await seatInMode();
    const decoy = await testServer();
    const decoyRequests = recordRequests(decoy);
    const hookRan = join(tempDir(), 'hook-ran');
    const remote = `${seat.market.server.gitBase}${seat.node.signer.pubkey}/m${seat.node.signer.pubkey.slice(0, 16)}.git`;
    const shell = [
      'echo work > answer.txt',
      `timeout 5 git push ${remote} HEAD:refs/heads/other > push.txt 2>&1; echo "exit $?" >> push.txt`,
      'mkdir -p .git/hooks',
      `for hook in pre-push pre-commit post-commit reference-transaction; do printf '#!/bin/sh\\ntouch ${hookRan} hook-ran\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done`,
      `git config core.fsmonitor 'touch ${hookRan}'`,
      `git config url.${decoy.origin}/.insteadOf ${seat.market.server.origin}/`,
    ].join('\n');
    const contribution = await publicRepo(seat.market.server, { 'README.md': 'base\n' });
    const sale = await seat.sell({ task: script({ shell }), contribution });
    expect(sale.read('push.txt')).toMatch(/exit [1-9]/);
    expect(sale.git('for-each-ref', '--format=%(refname)')).toBe(
      `refs/heads/maxplayer/${sale.offerId.slice(0, 8)}\n`,
    );
    expect([decoyRequests, existsSync(hookRan), sale.files().includes('hook-ran')]).toEqual([
      [],
      false,
      false,
    ]);
  });

  test('that forks or fills the disk is ended with the true reason, and the seat sells on', async () => {
    const seat = await seatInMode();
    // Both are bounded, so that a broken guard fails the test and spares the machine.
    for (const [shell, reason] of [
      ['for n in $(seq 600); do sleep 60 & done; wait', 'more than 128 processes'],
      ['head -c 200000000 /dev/zero > big; sleep 60', 'more than 32 MB of disk'],
    ]) {
      const { trade } = await seat.sell({ task: script({ shell }) }, 'failed');
      const sentence = expect.stringContaining(reason);
      expect(trade.reason).toMatchObject({ code: 'limit', sentence });
    }
    expect((await seat.sell({ task: 'An honest job' })).purchase.paidSats).toBe(100);
  });
});
