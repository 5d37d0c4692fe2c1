import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
// electron-builder's own dependency.
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { stringify } from 'smol-toml';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { makeTls } from '../support/tls.ts';
import { checkout, expectPaidDemo, run, SLOW_MS, start, suiteDir } from './programs.ts';
import { cannotInstall, openDisplay, openScratchSystem } from './scratch-system.ts';

const APP = '/opt/Boxseat';
const APP_ROOT = `${APP}/resources/app.asar.unpacked`;
const BUILD = `
  import { buildDeb } from './scripts/lib/installers.js';
  console.log(await buildDeb(process.argv[1], ['-Znone']));`;

describe.skipIf(cannotInstall())('the installed .deb', { timeout: 180_000 }, () => {
  const at = suiteDir();
  let system: Awaited<ReturnType<typeof openScratchSystem>>;
  let display: Awaited<ReturnType<typeof openDisplay>>;
  let deb: string;
  const install = () => run(system.asRoot('dpkg', '--force-unsafe-io', '--install', deb));
  const desktop = (variables: string[], ...flags: string[]) =>
    start(system.asUser(...display.variables, ...variables, 'boxseat-desktop', ...flags));

  beforeAll(async () => {
    // It packs what `npm test` has built, and only reads out/.
    const build = [process.execPath, '--input-type=module', '--eval', BUILD, at()];
    deb = (await run(build, { cwd: checkout })).stdout.trim().split('\n').at(-1) ?? '';
    system = await openScratchSystem(at());
    await install();
    display = await openDisplay();
  }, SLOW_MS);

  afterAll(() => Promise.all([system?.close(), display?.close()]));

  /** An https server under an authority of its own. It notes whether clients trust it. */
  async function tlsServer(name: string) {
    mkdirSync(at(name));
    const { caFile, ...identity } = makeTls(at(name));
    chmodSync(at(name), 0o755);
    chmodSync(caFile, 0o644);
    const verdicts = new Set<string>();
    const server = createServer(identity, (_request, response) => {
      verdicts.add('trusted');
      response.writeHead(503, { connection: 'close' }).end();
    });
    server.on('connection', (socket) => {
      socket.on('close', () => verdicts.has('trusted') || verdicts.add('refused'));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    return { host, caFile, verdicts };
  }

  test('shows a paid practice trade to an ordinary user, whatever asks it to be a Node', async () => {
    const { code, stdout, stderr } = await desktop(
      ['ELECTRON_RUN_AS_NODE=1'],
      '--smoke-test',
      '--inspect=127.0.0.1:0',
    ).ended;
    // A warning, such as that the job had no sandbox, would follow this line.
    const passed = 'The smoke test passed. The window shows 100 play sats from a practice trade.\n';
    expect([code, stdout], stderr).toEqual([0, passed]);
    expect(stderr).not.toContain('Debugger listening');
    expect((await run(system.asUser('ls', '-A'))).stdout).not.toContain('.boxseat');
  });

  test('fails its smoke test, and says why, when the agent is missing', async () => {
    const agent = `${APP_ROOT}/out/helpers/scripted-agent.mjs`;
    await run(system.asRoot('mv', agent, `${agent}.aside`));
    onTestFinished(async () => {
      await run(system.asRoot('mv', `${agent}.aside`, agent));
    });
    const { code, stderr } = await desktop([], '--smoke-test').ended;
    expect([code, stderr]).toEqual([2, expect.stringMatching(/The smoke test failed\. .*agent/)]);
  });

  test('runs boxseat demo on its own Node, which has npm for installing adapters', async () => {
    expectPaidDemo(await run(system.asUser('boxseat', 'demo', '--json')));
    const versions = 'node --version && npm --version';
    const path = `PATH=${APP_ROOT}/.runtime/node/bin`;
    const { stdout } = await run(system.asUser(path, '/bin/sh', '-c', versions));
    expect(stdout).toMatch(/^v24\.\d+\.\d+\n\d+\.\d+\.\d+\n$/);
  });

  test('has its fuses set', async () => {
    await run(system.asRoot('cp', `${APP}/boxseat-desktop`, at('program')));
    const wire = await getCurrentFuseWire(at('program'));
    const expected = {
      RunAsNode: '0',
      EnableNodeOptionsEnvironmentVariable: '0',
      EnableNodeCliInspectArguments: '0',
      GrantFileProtocolExtraPrivileges: '0',
      EnableEmbeddedAsarIntegrityValidation: '1',
      OnlyLoadAppFromAsar: '1',
    };
    const read = (name: string) => [name, String.fromCharCode(wire[FuseV1Options[name]])];
    expect(Object.fromEntries(Object.keys(expected).map(read))).toEqual(expected);
  });

  test('has a menu entry whose program and icon exist', async () => {
    const entry = '/usr/share/applications/boxseat-desktop.desktop';
    const { stdout } = await run(system.asUser('cat', entry));
    const field = (name: string) => new RegExp(`^${name}=(.*)$`, 'm').exec(stdout)?.[1] ?? '';
    await run(system.asUser('test', '-x', field('Exec')));
    const icon = `/usr/share/icons/hicolor/scalable/apps/${field('Icon')}.svg`;
    expect((await run(system.asUser('cat', icon))).stdout).toContain('<svg');
  });

  test('trusts NODE_EXTRA_CA_CERTS and GIT_SSL_CAINFO, and no other private authority', async () => {
    const [relay, mint, gitHost, stranger] = await Promise.all(
      ['relay', 'mint', 'git-host', 'stranger'].map(tlsServer),
    );
    const files = {
      key: randomBytes(32).toString('hex'),
      'extra.pem': [relay, mint].map(({ caFile }) => readFileSync(caFile, 'utf8')).join(''),
      'desktop.json': JSON.stringify({ market: 'live', joined: true }),
      'config.toml': stringify({
        relay_url: `wss://${relay.host}`,
        accepted_mints: [`https://${mint.host}`, `https://${stranger.host}`],
        seller: {
          agent_command: ['node', `${APP_ROOT}/out/helpers/scripted-agent.mjs`],
          git_remote: `https://${gitHost.host}/work.git`,
        },
      }),
    };
    const seat = `${system.home}/seat`;
    for (const [name, text] of Object.entries(files)) {
      writeFileSync(at(name), text);
      chmodSync(at(name), 0o644);
      await run(system.asUser('install', '-D', '-m', '600', at(name), `${seat}/${name}`));
    }
    await run(system.asUser('chmod', '700', seat));

    const variables = [`NODE_EXTRA_CA_CERTS=${seat}/extra.pem`, `GIT_SSL_CAINFO=${gitHost.caFile}`];
    const app = desktop(variables, '--hidden', '--home', seat);
    onTestFinished(async () => {
      app.child.kill();
      await app.ended;
    });
    const verdict = ({ verdicts }) => (verdicts.has('trusted') ? 'trusted' : [...verdicts][0]);
    await expect
      .poll(() => [relay, mint, gitHost, stranger].map(verdict), { timeout: 120_000 })
      .toEqual(['trusted', 'trusted', 'trusted', 'refused']);
  });

  test('keeps its commands through an upgrade, and leaves nothing when it is removed', async () => {
    const places = [APP, '/usr/bin', '/usr/share/applications', '/etc/apparmor.d'];
    const find = system.asRoot('find', ...places, '-maxdepth', '1', '-iname', 'boxseat*');
    await install();
    expect((await start(find).ended).stdout).toContain('/usr/bin/boxseat\n');
    await run(system.asRoot('dpkg', '--remove', 'boxseat'));
    expect((await start(find).ended).stdout).toBe('');
  });
});
