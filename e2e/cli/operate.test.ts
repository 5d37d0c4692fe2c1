import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { npubEncode } from 'nostr-tools/nip19';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectToHome } from '../../main/api/socket.ts';
import { connectOver } from '../../main/api/stream-client.ts';
import { saveConfig } from '../../main/home/config/save.ts';
import { plainKeys } from '../../main/home/keys.ts';
import { protect } from '../../main/home/vault/protection.ts';
import { vaultFileOf } from '../../main/home/vault/vault-file.ts';
import { commitTo, git } from '../fixtures/missions.fixture.ts';
import { emptyHome, seatWith } from '../fixtures/move.fixture.ts';
import { LIVE, operatorOn } from '../fixtures/operator.fixture.ts';
import { pubkeyOf, testMint } from '../fixtures/wallet.fixture.ts';
import { folderOf } from '../stored/stored.ts';
import { boxseat, startBoxseat } from '../support/command-line.ts';
import { startLnurlServer } from '../support/lnurl-server.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn } from '../support/selling.ts';
import { tempDir } from '../support/temp.ts';
import { script } from '../support/test-agent.ts';

const BOXSEAT = join(import.meta.dirname, '../../bin/boxseat');
const PASSPHRASE = 'plum ladder quiet harbour';
const SLOW = { timeout: 240_000 };

/** Runs a command on a home, and gives its JSON with its exit code. */
function on(home) {
  return async (command, passphrase?) => {
    const fd = passphrase ? ['--passphrase-fd', '0'] : [];
    const run = await boxseat([...command.split(' '), '--home', home.dir, '--json', ...fd], {
      input: passphrase,
    });
    return { exit: run.code, ...run.json() };
  };
}

/** A program in a process group of its own, as a shell starts it, with its input left open. */
function startJob(program, args) {
  const env = { PATH: process.env.PATH, HOME: tempDir() };
  const child = spawn(program, args, { env, detached: true });
  const job = { child, output: '', exited: once(child, 'close').then(([code]) => code) };
  child.stderr.on('data', (chunk) => (job.output += chunk));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await job.exited;
  });
  return job;
}

/** For waiting on the seat, which costs less than starting a command each time. */
async function observe(home) {
  let client;
  await expect.poll(async () => (client = await connectToHome(home.dir))).toBeDefined();
  onTestFinished(() => client.close());
  const earning = async () => (await client.request('status')).earning.code;
  return { client, earning };
}

function editConfig(home, from, to) {
  writeFileSync(home.configFile, readFileSync(home.configFile, 'utf8').replace(from, to));
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a seat with no window', SLOW, () => {
  test('is operated through a trade, an approval, a withdrawal and a stop', async () => {
    const market = await testMarket();
    const home = homeOn(market, { seller: { approve_first: true, accept_offers_only_from: [] } });
    const run = on(home);
    const seller = startJob('nohup', [BOXSEAT, 'seller', '--skip-doctor', '--home', home.dir]);
    const { client, earning } = await observe(home);
    await expect.poll(earning).toBe('nobody_admitted');
    const watch = startBoxseat(['watch', '--home', home.dir]);
    await expect.poll(() => watch.stderr).toContain('Nobody can hire');

    const buyer = market.buyer.pubkey;
    expect(await run(`buyers allow ${npubEncode(buyer)}`)).toEqual({
      exit: 0,
      allowed: [buyer],
      blocked: [],
    });
    const { pubkey } = await client.request('whoami');
    const post = (task) => market.buyer.post({ task, sats: 100, seller: pubkey });
    const offer = (id) => client.request('offer', id);
    const [first, unwanted] = [await post('Say hello\n\u001b[2Jand more'), await post('Say no')];
    await expect.poll(async () => (await offer(unwanted))?.decision.code).toBe('needs_approval');
    expect((await run('offers --verdict waiting')).offers).toHaveLength(2);
    const shown = await boxseat(['offers', 'show', first.slice(0, 8), '--home', home.dir]);
    expect(shown.stdout).toContain('> Say hello\n> and more\n');
    expect(await run(`offers skip ${unwanted}`)).toMatchObject({ exit: 0, verdict: 'skipped' });
    expect(await run(`offers approve ${first.slice(0, 8)}`)).toMatchObject({ verdict: 'claimed' });
    await expect.poll(() => watch.stdout).toContain('Paid 100 sats');

    const payee = await startLnurlServer();
    const melted = await run(`wallet melt ${payee.address} --sats 50 --yes`);
    expect(melted).toMatchObject({ exit: 0, state: 'done', sats: 50 });
    expect(await run('pause')).toEqual({
      exit: 0,
      running: true,
      earning: expect.objectContaining({ code: 'paused' }),
      paused: true,
      slots: { total: 3, free: 3 },
      balance_sats: 50 - melted.fee_sats,
      warnings: [],
    });
    expect(await run('resume')).toMatchObject({ paused: false, earning: { code: 'earning' } });
    const rude = pubkeyOf(randomBytes(32));
    expect(await run(`buyers block ${rude}`)).toMatchObject({ allowed: [buyer], blocked: [rude] });

    const last = await post(script({ write: 'begun' }, { waitForFile: 'go' }));
    await expect.poll(() => offer(last)).not.toBeNull();
    await client.request('claimOffer', last);
    const begun = () => globSync(join(home.workDir, '**/begun'));
    await expect.poll(begun).toHaveLength(1);
    // The terminal closes, and nobody reads the seat's output any more.
    seller.child.stderr.destroy();
    process.kill(-Number(seller.child.pid), 'SIGHUP');
    const stop = startBoxseat(['stop', '--home', home.dir]);
    await expect.poll(() => stop.stderr).toContain('Waiting for 1 job');
    await expect.poll(earning).toBe('draining');
    writeFileSync(join(dirname(begun()[0]), 'go'), '');
    expect([await stop.exited, await seller.exited, await watch.exited]).toEqual([0, 0, 0]);
    expect((await market.buyer.outcome(last)).commit).toMatch(/^[0-9a-f]{40}$/);
    expect(await run('status')).toMatchObject({
      exit: 0,
      running: false,
      earning: { code: 'not_running' },
    });
  });

  test('follows config.toml, keeps its last good settings, and is reached through the bridge', async () => {
    const market = await testMarket();
    const home = homeOn(market, { seller: { rate_sats: 1 } });
    const seller = startBoxseat([
      'seller',
      '--skip-doctor',
      '--rate-sats',
      '21',
      '--home',
      home.dir,
    ]);
    await expect.poll((await observe(home)).earning).toBe('earning');
    const { child } = startJob(BOXSEAT, ['bridge', '--home', home.dir]);
    const client = await connectOver({ input: child.stdout, output: child.stdin });
    const seat = async () => (await client.request('overview')).seat;
    const rate = async () => (await seat())?.status.listing.rateSats;

    editConfig(home, 'rate_sats = 1', 'rate_sats = 500');
    await expect.poll(rate).toBe(500);
    const cheap = await market.buyer.post({
      task: 'Say hello',
      sats: 100,
      seller: (await seat()).status.pubkey,
    });
    await expect.poll(async () => (await client.request('offer', cheap))?.verdict).toBe('skipped');

    editConfig(home, 'rate_sats = 500', 'rate_sats = five');
    writeFileSync(home.runnersFile, '[[runners]]');
    await expect.poll(() => seller.stderr).toMatch(/config.toml, line \d+.*last good settings/);
    await expect.poll(() => seller.stderr).toMatch(/runners.toml.*last good runners/);
    expect((await on(home)('status')).warnings).toHaveLength(2);
    expect(await rate()).toBe(500);

    editConfig(home, 'rate_sats = five', 'rate_sats = 600');
    editConfig(home, '[sandbox]', '[sandbox]\nlauncher = ["env"]');
    await expect.poll(() => seller.stderr).toContain('cannot start with the new settings');
    await expect.poll(async () => (await client.request('status')).earning.code).toBe('earning');
    expect([(await seat()).sandboxMode, await rate()]).toEqual(['builtin', 600]);

    expect(await on(home)('stop --now')).toEqual({ exit: 0, stopped: true });
    expect([await seller.exited, (await client.closed).code]).toEqual([0, 'stopped']);
    const late = startJob(BOXSEAT, ['bridge', '--home', home.dir]).child;
    await expect(connectOver({ input: late.stdout, output: late.stdin })).rejects.toMatchObject({
      code: 'no_seat',
    });
  });

  test('that is protected waits to be unlocked, and asks each client again before it spends', async () => {
    const { home, node } = await seatWith(21, await testMint());
    await node.stop();
    await protect(home, plainKeys(home), { passphrase: PASSPHRASE });
    rmSync(home.keyFile);
    const { seatConfig } = await testMarket();
    saveConfig(home, { relay_url: seatConfig.relay_url, seller: seatConfig.seller });
    const run = on(home);
    startBoxseat(['seller', '--skip-doctor', '--wait-for-unlock', '--home', home.dir]);
    const { client, earning } = await observe(home);
    await expect.poll(earning).toBe('locked');
    expect(await run('unlock', PASSPHRASE)).toMatchObject({
      exit: 0,
      running: true,
      balance_sats: 21,
    });

    const archive = { file: join(tempDir(), 'seat.age'), passphrase: 'words of my own' };
    await expect(client.request('unlock', 'a guess')).rejects.toMatchObject({
      code: 'wrong_passphrase',
    });
    for (const [name, input] of [
      ['sendToken', { sats: 1 }],
      ['withdraw', 'a quote'],
      ['sentToken', 1],
      ['backUp', archive],
      ['moveSeat', archive],
      ['unprotectKey'],
      ['changePassphrase', archive.passphrase],
      ['saveSettings', { wallet: { sweep_to: 'other@example.com' } }],
      ['saveSettings', { accepted_mints: ['https://127.0.0.1:9'] }],
    ]) {
      await expect(client.request(name, input), name).rejects.toMatchObject({ code: 'locked' });
    }
    expect(await run('wallet send 21')).toMatchObject({ exit: 2, error: { code: 'locked' } });
    expect(await run('wallet send 21', PASSPHRASE)).toMatchObject({ exit: 0, sats: 21 });
  });

  test('runs a mission for a terminal, which lands it only by answering the question', async () => {
    const home = homeOn(await testMarket());
    const [code, packet] = [join(tempDir(), 'code'), join(tempDir(), 'packet.md')];
    mkdirSync(code);
    git(code, 'init', '--quiet');
    git(code, 'config', 'user.name', 'Operator');
    git(code, 'config', 'user.email', 'operator@example.com');
    commitTo(code, { 'a.txt': 'one\n' });
    writeFileSync(packet, 'echo two >> a.txt');
    startBoxseat(['seller', '--skip-doctor', '--home', home.dir]);
    const { client, earning } = await observe(home);
    await expect.poll(earning).toBe('earning');
    writeFileSync(
      home.runnersFile,
      `[[runner]]\nid = "sh"\ncapability = "build-runner"\ncommand = ["sh", "{packet_file}"]
       gate_command = ["grep", "two", "a.txt"]\nworkspace_allowlist = ["${code}"]`,
    );
    const ran = await on(home)(`mission run --runner sh --workspace ${code} --packet ${packet}`);
    expect(ran).toMatchObject({ exit: 0, phase: 'merge_wait' });

    const land = ['mission', 'land', ran.mission_id, '--home', home.dir];
    expect(await boxseat(land, { input: 'y\n' })).toMatchObject({ code: 1 });
    async function answerAtTerminal(answer) {
      const terminal = startJob('script', ['-qec', [BOXSEAT, ...land].join(' '), '/dev/null']);
      terminal.child.stdout.on('data', (chunk) => (terminal.output += chunk));
      await expect.poll(() => terminal.output).toMatch(/grep two a\.txt[^]*a\.txt[^]*\[y\/N\]/);
      terminal.child.stdin.write(`${answer}\r`);
      return [await terminal.exited, (await client.request('mission', ran.mission_id)).phase];
    }
    expect(await answerAtTerminal('')).toEqual([2, 'merge_wait']);
    expect(await answerAtTerminal('y')).toEqual([0, 'landed']);

    const endless = { runnerId: 'sh', workspace: code, packet: 'sleep 600' };
    const first = await client.request('compose', endless);
    expect(await on(home)(`mission stop ${first}`)).toMatchObject({ exit: 0, phase: 'failed' });
    const retry = startBoxseat(['mission', 'retry', first, '--home', home.dir]);
    await expect.poll(() => retry.stderr).toMatch(/Running mission \S+\./);
    const [, second] = /Running mission (\S+)\./.exec(retry.stderr);
    await client.request('stopMission', second);
    expect(await retry.exited).toBe(2);
  });
});

describe('with no seat running', SLOW, () => {
  test('a service is installed for a home that has settings, and removed again', async () => {
    const [home, env] = [emptyHome(), { HOME: tempDir() }];
    const service = (verb) => boxseat(['service', verb, '--home', home.dir, '--json'], { env });
    expect((await service('install')).json()).toMatchObject({ error: { code: 'no_config' } });
    saveConfig(home, { relay_url: 'ws://127.0.0.1:9', accepted_mints: ['https://127.0.0.1:9'] });
    const { file } = (await service('install')).json();
    expect(readFileSync(file, 'utf8')).toContain(home.dir);
    expect((await service('uninstall')).json()).toMatchObject({ file, removed: true });
  });

  test('commands given at once all work', async () => {
    const { home, node } = await seatWith(21, await testMint());
    await node.stop();
    const run = on(home);
    const commands = ['wallet send 1', 'wallet send 2', 'pause', 'wallet send 4'];
    const outcomes = await Promise.all(commands.map((command) => run(command)));
    expect(outcomes.map(({ exit, error }) => error ?? exit)).toEqual([0, 0, 0, 0]);
    expect(await run('status')).toMatchObject({ running: false, paused: true, balance_sats: 14 });
  });

  test.skipIf(lacks({ bwrap: 'bubblewrap' }))(
    'an approval claims nothing until the seat starts',
    async () => {
      const market = await testMarket();
      const home = homeOn(market, { seller: { approve_first: true } });
      const first = await operatorOn(home, LIVE);
      const offerId = await market.buyer.post({
        task: 'Say hello',
        seller: first.seat().status.pubkey,
      });
      await expect
        .poll(async () => (await first.ask('offer', offerId))?.decision.code)
        .toBe('needs_approval');
      await first.operator.close();
      expect(await on(home)(`offers approve ${offerId}`)).toMatchObject({
        exit: 0,
        verdict: 'waiting',
      });
      const second = await operatorOn(home);
      await expect.poll(async () => (await second.ask('offer', offerId)).trade?.state).toBe('paid');
    },
  );

  test('a protected home of the first format is upgraded and read, with no passphrase', async () => {
    const home = emptyHome();
    saveConfig(home, { relay_url: 'ws://127.0.0.1:9', accepted_mints: ['https://127.0.0.1:9'] });
    copyFileSync(join(folderOf(1), 'vault.json'), vaultFileOf(home));
    const stored = new DatabaseSync(home.storeFile);
    stored.exec(`BEGIN; ${readFileSync(join(folderOf(1), 'store.sql'), 'utf8')} COMMIT`);
    stored.close();
    const run = on(home);
    expect(await Promise.all([run('wallet balance'), run('mission list')])).toMatchObject([
      { exit: 0, total_sats: 170 },
      { exit: 0, total: 2 },
    ]);
  });
});
