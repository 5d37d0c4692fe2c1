import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { emptyHome, newFile, seatWith } from '../fixtures/move.fixture.ts';
import { testMint } from '../fixtures/wallet.fixture.ts';
import { boxseat } from '../support/command-line.ts';

const SLOW = { timeout: 240_000 };

/** Runs a command on a home, with these lines as its passphrases, and gives its exit code too. */
function on(home) {
  return async (command, ...lines) => {
    const fd = lines.length > 0 ? ['--passphrase-fd', '0'] : [];
    const args = [...command, '--home', home.dir, '--json', ...fd];
    const run = await boxseat(args, { input: lines.join('\r\n') });
    return { exit: run.code, ...run.json() };
  };
}

test(
  'protects a seat, backs it up while it runs, and still answers with no passphrase',
  SLOW,
  async () => {
    const { home, node } = await seatWith(21, await testMint());
    const [run, file] = [on(home), newFile()];
    expect(await run(['export', file])).toMatchObject({ exit: 1, error: { code: 'usage' } });
    expect(await run(['export', file], 'words for the archive')).toMatchObject({ exit: 0, file });
    await node.stop();
    expect(await run(['key', 'protect'], 'the first words')).toMatchObject({
      plain_key_file: true,
    });
    expect(await run(['key', 'remove-plain'])).toMatchObject({ exit: 0, plain_key_file: false });
    expect(await run(['whoami'])).toMatchObject({ pubkey: node.signer.pubkey });
    expect(await run(['wallet', 'balance'])).toMatchObject({ total_sats: 21 });
    const seller = ['seller', '--non-interactive', '--agent-argv', 'true'];
    expect(await run(seller)).toMatchObject({ exit: 2, error: { code: 'locked' } });
    expect(existsSync(home.keyFile)).toBe(false);
    expect(await run(['key', 'passphrase'], 'the first words', 'the second words')).toMatchObject({
      exit: 0,
    });
    const send = ['wallet', 'send', '21'];
    expect(await run(send, 'the first words')).toMatchObject({
      error: { code: 'wrong_passphrase' },
    });
    expect(await run(send, '\uFEFFthe second words')).toMatchObject({ exit: 0, sats: 21 });
  },
);

test('moves a seat to another home', SLOW, async () => {
  const { home, node } = await seatWith(21, await testMint());
  await node.stop();
  const [old, fresh, file] = [on(home), on(emptyHome()), newFile()];
  expect(await old(['move'])).toMatchObject({ exit: 1 });
  expect(await old(['move', '--abort'])).toEqual({ exit: 0, aborted: false });
  expect(await old(['move', file], 'words for the archive')).toEqual({
    exit: 0,
    file,
    retired: true,
  });
  expect(await old(['wallet', 'send', '1'])).toMatchObject({ exit: 2, error: { code: 'retired' } });
  expect(await fresh(['import', file], 'words for the archive')).toMatchObject({
    exit: 0,
    from: 'move',
    pubkey: node.signer.pubkey,
    total_sats: 21,
  });
});
