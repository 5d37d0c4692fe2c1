import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { run, testSeat } from '../../e2e/fixtures/sandbox.fixture.ts';
import { findProgram, lacks } from '../../e2e/support/needs.ts';
import { INSTALLERS } from '../../e2e/support/registries/install.ts';
import { PROJECTS, startRegistries, writeFiles } from '../../e2e/support/registries/registries.ts';
import { makeTls } from '../../e2e/support/tls.ts';
import { extraAuthorities } from './network/authorities.ts';
import { memoryPart } from './package-managers.ts';

const HOST = 'registry.test';
const NEEDS = {
  npm: {},
  pnpm: {},
  pip: { python3: 'python3', pip3: 'python3-pip' },
  uv: { python3: 'python3', pip3: 'python3-pip' },
  cargo: { cargo: 'cargo' },
  go: { go: 'golang' },
  maven: { mvn: 'maven' },
  gradle: { javac: 'default-jdk-headless', micromamba: 'micromamba' },
};
/** The library's own bytes, as opposed to an index. */
const LIBRARY = /\.(tgz|whl|zip|jar|pom)$|download$/;
const isDebian =
  existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
const operator = { HOME: homedir() };

async function runProject(seat, name, line, folder = name) {
  const hostDir = join(seat.home.workDir, folder);
  mkdirSync(hostDir);
  writeFiles(hostDir, PROJECTS[name].files);
  const installed = await INSTALLERS[name]?.();
  const box = await seat.open({ hostDir, cacheOwner: 'buyer:a' });
  const script = installed ? `PATH=${installed}/bin:$PATH; ${line}` : line;
  const readOnly = installed && [installed];
  const { ending, stdout, stderr } = await run(box, script, {
    network: 'policy',
    readOnly,
    timeoutMs: 240_000,
  });
  await box.close();
  expect(ending, stdout + stderr).toEqual({ cause: 'exit', code: 0 });
}

describe.skipIf(lacks({ bwrap: 'bubblewrap', openssl: 'openssl' }))(
  'a mirror on the LAN, with its own authority',
  () => {
    let dir, tls, registries;
    beforeAll(async () => {
      dir = mkdtempSync(join(tmpdir(), 'bx-'));
      tls = makeTls(dir, HOST);
      registries = await startRegistries({ host: HOST, tls });
    });
    afterAll(() => {
      registries.close();
      rmSync(dir, { recursive: true });
    });
    // Only the proxy knows this name, and its every connection goes to the test's own server.
    const network = {
      resolve: async (host) => (host === HOST ? ['192.168.0.9'] : []),
      dial: async () => connect({ port: registries.port, host: '127.0.0.1', allowHalfOpen: true }),
      ownRanges: () => [],
    };

    for (const [name, needs] of Object.entries(NEEDS)) {
      test.skipIf(lacks(needs))(
        `${name} downloads through the proxy, and the buyer's next job from its cache`,
        { timeout: 400_000 },
        async () => {
          const keys = { mirrors: registries.mirrors, extra_ca: tls.caFile, allowed_hosts: [] };
          const seat = testSeat(keys, { network, env: operator });
          const downloads = () => registries.served.splice(0).filter((path) => LIBRARY.test(path));
          // The paid trades run the other projects' tests.
          const line = PROJECTS[name][name in INSTALLERS ? 'test' : 'download'];
          downloads();
          await runProject(seat, name, line, 'first');
          expect(downloads()).not.toEqual([]);
          // Gradle takes too long to start twice.
          const jarIsCached =
            'ls ~/.gradle/caches/modules-*/files-*/test.example/tinydep/*/*/*.jar';
          await runProject(seat, name, name === 'gradle' ? jarIsCached : line, 'second');
          expect(downloads()).toEqual([]);
        },
      );
    }

    test('is not trusted without extra_ca, and a file with no certificate is named', async () => {
      const seat = testSeat({ mirrors: registries.mirrors }, { network });
      const get = `fetch('${registries.mirrors.npm}/tinydep').catch((error) => console.log(error.cause.code))`;
      const { stdout } = await run(await seat.open(), ['node', '-e', get], { network: 'policy' });
      expect(stdout).toBe('UNABLE_TO_VERIFY_LEAF_SIGNATURE\n');
      seat.config.sandbox.extra_ca = join(dir, 'ca.key');
      expect(extraAuthorities(seat.context).fault.sentence).toMatch(/ca.key .* no PEM certificate/);
      expect((await run(await seat.open(), 'echo started')).stdout).toBe('started\n');
    });

    test('a private key beside the certificate stays out of the job', async () => {
      const seat = testSeat({ extra_ca: '~/both.pem' });
      writeFileSync(
        join(seat.user, 'both.pem'),
        `\uFEFF${tls.key}${tls.cert}`.replaceAll('\n', '\r\n'),
      );
      const { stdout } = await run(await seat.open(), 'cat $SSL_CERT_FILE');
      expect(stdout.startsWith(tls.cert)).toBe(true);
      expect(stdout).not.toContain('PRIVATE');
    });
  },
);

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('in the built-in sandbox', () => {
  test.skipIf(lacks(NEEDS.go))(
    'Go reaches a mirror on loopback, for which it asks no proxy',
    async () => {
      const registries = await startRegistries();
      onTestFinished(() => registries.close());
      await runProject(
        testSeat({ mirrors: registries.mirrors }, { env: operator }),
        'go',
        PROJECTS.go.download,
      );
      expect(registries.served).toContain('/go/example.test/tinydep/@v/v1.0.0.zip');
    },
  );

  test.skipIf(lacks(NEEDS.cargo))(
    'a Rust test finds its program beside itself, as assert_cmd expects',
    async () => {
      const { open, hostDir } = testSeat({}, { env: operator });
      writeFiles(hostDir, {
        'Cargo.toml': '[package]\nname = "tool"\nversion = "1.0.0"\nedition = "2021"\n',
        'src/main.rs': 'fn main() {}',
        'tests/beside.rs': `#[test] fn beside() {
        assert!(std::env::current_exe().unwrap().parent().unwrap().join("../tool").exists());
      }`,
      });
      const box = await open({ hostDir, cacheOwner: 'buyer:a' });
      const { stdout, stderr } = await run(box, 'cargo test --test beside');
      expect(stdout, stderr).toContain('1 passed');
      expect(stderr).toContain('/box/build-cache/');
    },
  );

  test.skipIf(lacks({ curl: 'curl' }))("a job's own server answers by every name", async () => {
    const script = `require('http').createServer((_, reply) => reply.end('mine ')).listen(0, '0.0.0.0', async function () {
      for (const host of ['localhost', '127.0.0.1', '0.0.0.0', require('os').hostname()]) {
        const url = 'http://' + host + ':' + this.address().port;
        const curl = await require('util').promisify(require('child_process').execFile)('curl', ['-s', url]);
        process.stdout.write(curl.stdout + (await (await fetch(url)).text()));
      }
      process.exit() })`;
    const { stdout } = await run(await testSeat().open(), ['node', '-e', script], {
      network: 'policy',
    });
    expect(stdout).toBe('mine '.repeat(8));
  });

  test.skipIf(lacks({ script: 'bsdutils' }))('a job can open a pty', async () => {
    const { stdout } = await run(await testSeat().open(), ['script', '-qec', 'tty', '/dev/null']);
    expect(stdout).toMatch(/^\/dev\/pts\/\d+/);
  });

  // Ubuntu's is a snap, which starts in no other sandbox.
  test.skipIf(!isDebian || lacks({ chromium: 'chromium' }))(
    'headless Chromium runs a page',
    async () => {
      const script = `echo '<script>document.write(6 * 7)</script>' > page.html
      ${findProgram('chromium')} --headless --dump-dom "file://$PWD/page.html"`;
      const { stdout, stderr } = await run(await testSeat().open(), script);
      expect(stdout, stderr).toContain('<body>42');
    },
  );

  test.skipIf(lacks({ java: 'default-jdk-headless' }))(
    "a JVM's heap follows the job's memory limit",
    async () => {
      const box = await testSeat({ limits: { memory_mb: 1000 } }, { env: operator }).open();
      const { stdout } = await run(box, ['java', '-XX:+PrintFlagsFinal', '-version']);
      expect(Number(/ MaxHeapSize += (\d+)/.exec(stdout)[1]) / 2 ** 20).toBe(400);
    },
  );
});

test('on a computer with many cores, only as many compilers run as the memory limit holds', () => {
  expect(memoryPart({ memory_mb: 4096 }, 32).env).toEqual({
    CARGO_BUILD_JOBS: '4',
    GOFLAGS: '-p=8',
  });
  expect(memoryPart({ memory_mb: 4096 }, 4).env).toEqual({});
});
