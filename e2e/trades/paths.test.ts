import { describe, expect, test } from 'vitest';
import { declare, flakeFiles, pinnedTestImage } from '../fixtures/checks.fixture.ts';
import { ATTESTATION_PATH, SENTINEL_PATH } from '../../main/protocol/sentinel.ts';
import { lacks } from '../support/needs.ts';
import { podmanService } from '../support/podman-service.ts';
import { publicRepo } from '../support/practice.ts';
import { operatorEnv, sellingSeat } from '../support/selling.ts';
import { script } from '../support/test-agent.ts';
import { testImage } from '../support/test-image.ts';

const task = script({ write: 'answer.txt', text: '42\n' });
const docker = async (keys) => ({
  mode: 'docker',
  engine: 'podman',
  image: await testImage(),
  ...keys,
});
const missing = lacks({ bwrap: 'bubblewrap', podman: 'podman', runc: 'runc', nix: 'nix-bin' });

describe.skipIf(missing)('delivery paths', { timeout: 240_000 }, () => {
  test.each([
    ['host', { container_delivery: false }],
    ['container', { container_delivery: true, container_delivery_token: 'fresh-after-agent' }],
    ['container', { container_delivery: true, container_delivery_token: 'long-lived' }],
  ])('a job in a container is paid on the %s path, with %j', async (path, keys) => {
    const seat = await sellingSeat({ sandbox: await docker(keys) });
    const sale = await seat.sell({ task, lane: 'v2-private-targeted' });
    expect(sale.read('answer.txt')).toBe('42\n');
    expect(seat.logged.join('')).toContain(
      `Delivery path: ${path}. ${seat.node.deliveryPath.reason.sentence}`,
    );
  });

  test('the container path is paid on a remote engine', async () => {
    const env = operatorEnv({ DOCKER_HOST: await podmanService() });
    const seat = await sellingSeat(
      { sandbox: await docker({ container_delivery: true }) },
      { nodeOptions: { env } },
    );
    const contribution = await publicRepo(seat.market.server, { 'README.md': 'base\n' });
    const sale = await seat.sell({ task, contribution });
    expect([sale.read('README.md'), sale.read('answer.txt')]).toEqual(['base\n', '42\n']);
  });
});

describe.skipIf(missing)('declared checks', { timeout: 240_000 }, () => {
  const commands = ['grep -x 42 answer.txt || { echo WRONG-ANSWER; exit 1; }'];
  const nixBase = async () => ({
    ...flakeFiles(),
    ...declare({ kind: 'nix-flake' }, { commands }),
  });
  const imageBase = async () =>
    declare({ kind: 'container-image', image: await pinnedTestImage() }, { commands });
  const wrong = { write: 'answer.txt', text: '41\n' };
  const mendsWhenShown = script({
    ifFile: 'answer.txt',
    run: [{ write: 'answer.txt', text: '42\n' }],
    otherwise: [wrong],
  });

  test.each([
    ['nix-flake', 'host', nixBase, async () => ({})],
    ['container-image', 'host', imageBase, async () => ({})],
    ['container-image', 'container', imageBase, () => docker({ container_delivery: true })],
  ])(
    '[9.2 checked-trade accepts] %s, %s path: the agent mends a failure, and the attested tree is paid, as is a later turn',
    async (kind, _, base, sandbox) => {
      const seat = await sellingSeat({ sandbox: await sandbox() });
      const contribution = await publicRepo(seat.market.server, await base());
      const sale = await seat.sell({
        task: mendsWhenShown,
        contribution,
        lane: 'v2-public',
        checksEnv: kind,
      });
      expect(sale.read('answer.txt')).toBe('42\n');
      expect(sale.read(ATTESTATION_PATH)).toMatch(
        new RegExp(`env-kind: ${kind}\n.*\nnet: denied\n.*\nverdict: pass\n$`),
      );

      const { buyer } = seat.market;
      buyer.reply(sale.offerId, { text: script({ write: 'more.txt' }) });
      const { state, commit } = await buyer.outcome(sale.offerId);
      expect([state, sale.git('diff', '--name-only', `${commit}^`, commit)]).toEqual([
        'paid',
        `${ATTESTATION_PATH}\n${SENTINEL_PATH}\nmore.txt\n`,
      ]);
    },
  );

  test('[9.2 checked-trade refuses] a tree that still fails is not delivered', async () => {
    const seat = await sellingSeat();
    const contribution = await publicRepo(seat.market.server, await nixBase());
    const sale = await seat.sell({ task: script(wrong), contribution }, 'failed');
    expect([sale.purchase.state, sale.purchase.commit, sale.trade.reason.code]).toEqual([
      'failed',
      undefined,
      'checks_failed',
    ]);
  });
});
