import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  linkTo,
  managers,
  plant,
  says,
  TOKEN,
} from '../../../e2e/fixtures/operator-home.fixture.ts';
import { run, testSeat } from '../../../e2e/fixtures/sandbox.fixture.ts';
import { lacks } from '../../../e2e/support/needs.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { runProgram } from '../../platform/process.ts';
import { seatbeltSettings } from '../backends/host/seatbelt.ts';
import { createSandbox } from '../create-sandbox.ts';
import { SYSTEM_FOLDERS, visibleFiles } from '../visible-files.ts';
import { layoutOf } from './layouts.ts';
import { askLoginShell } from './login-shell.ts';

const masks = vi.hoisted(() => ({ broken: false }));
vi.mock('../backends/host/masks.ts', async (original) => {
  const { maskMounts } = await original();
  return { maskMounts: (...args) => (masks.broken ? [] : maskMounts(...args)) };
});

const PATH = '/usr/bin:/bin';

/** A seat started from the desktop: only the operator's profile knows of the toolchains. */
function seatWith(...names) {
  const seat = testSeat({}, { env: { PATH, SHELL: '/bin/sh' } });
  const chosen = names.map((name) => managers(seat.user)[name]);
  const folders = chosen.flatMap(({ path }) => path).map((folder) => join(seat.user, folder));
  const variables = Object.assign({ NPM_TOKEN: TOKEN }, ...chosen.map((each) => each.variables));
  const exported = Object.entries({ ...variables, PATH: [...folders, PATH].join(':') });
  plant(seat.user, {
    ...Object.assign({}, ...chosen.map(({ files }) => files)),
    '.profile': `echo Welcome\n${exported.map(([name, value]) => `export ${name}='${String(value)}'\n`).join('')}`,
  });
  return { ...seat, toolchains: seat.sandbox.toolchains };
}

const inJob = async (seat, line, more = {}) => (await run(await seat.open(), line, more)).stdout;

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('in the built-in sandbox', () => {
  test.each(Object.keys(managers('')))(
    '%s works from any place in a command, is read-only, and its tokens stay hidden',
    async (name) => {
      const seat = seatWith(name);
      const { program } = managers('')[name];
      const line = `true && ${program}
        touch -c "$(readlink -f "$(command -v ${program})")" 2>/dev/null && echo changed
        grep -rs ${TOKEN} ${seat.user}; env | grep ${TOKEN}`;
      expect(await inJob(seat, line)).toBe(`${name} 1.2.3\n`);
    },
  );

  test('a program of a Nix profile runs, with what it needs of the store, which is read-only', async () => {
    const [user, store] = [tempDir(), tempDir()];
    plant(store, {
      'a-profile/bin/deno': linkTo('/nix/store/b-deno/bin/deno'),
      'b-deno/bin/deno': '#!/bin/sh\nexec /nix/store/c-runtime/libexec/run\n',
      'c-runtime/libexec/run': says('nix 1.2.3'),
    });
    plant(user, {
      '.nix-profile': linkTo('.local/state/nix/profiles/profile'),
      '.local/state/nix/profiles/profile': linkTo('/nix/store/a-profile'),
      '.profile': 'PATH=~/.nix-profile/bin:$PATH\n',
    });
    // The seat sees this computer with the test's store in place of any real one.
    const mounts = readdirSync('/')
      .filter((name) => name !== 'nix')
      .flatMap((name) => ['--dev-bind-try', `/${name}`, `/${name}`]);
    const fixture = join(import.meta.dirname, '../../../e2e/fixtures/one-job.fixture.ts');
    const seat = [process.execPath, fixture, 'true && deno; touch /nix/store/new && echo changed'];
    const { stdout } = await runProgram(
      'bwrap',
      ['--unshare-user', '--die-with-parent', ...mounts, '--bind', store, '/nix/store', ...seat],
      { env: { PATH, HOME: user, SHELL: '/bin/sh' } },
    );
    expect(stdout).toBe('nix 1.2.3');
  });

  test('a token written after the search is hidden too, and Maven finds settings it can read', async () => {
    const seat = seatWith('sdkman');
    const maven = join(seat.user, '.sdkman/candidates/maven/3.9');
    expect(await inJob(seat, `cat ${maven}/conf/settings.xml`)).toBe('<settings/>\n');
    writeFileSync(join(maven, '.netrc'), TOKEN);
    expect(await inJob(seat, `cat ${maven}/.netrc; echo $?`)).toBe('0\n');
  });

  test('one that is switched off or uninstalled is gone from the next job, and the rest work', async () => {
    const seat = seatWith('bun', 'yarn', 'rustup');
    const line = `bun; yarn; cargo; ls -A ${seat.user}`;
    expect(await inJob(seat, line)).toMatch(/^bun .*\nyarn .*\nrustup /);
    seat.config.toolchains.off = ['bun'];
    rmSync(join(seat.user, '.yarn'), { recursive: true });
    expect(await inJob(seat, line)).toBe('rustup 1.2.3\n.cargo\n.rustup\n');
  });

  test.skipIf(!existsSync('/usr/bin/python3'))("so is one of the system's", async () => {
    const seat = seatWith();
    expect(await inJob(seat, 'python3 -c "print(1)"')).toBe('1\n');
    seat.config.toolchains.off = ['system-python'];
    expect(await inJob(seat, 'python3 -c "print(1)"')).toBe('');
  });

  test('in a folder that every job sees, as /usr/local, tokens are hidden whether it is on or off', async () => {
    // Not in the temp folder, since a job has its own.
    const caches = join(homedir(), '.cache/boxseat');
    mkdirSync(caches, { recursive: true });
    const system = mkdtempSync(join(caches, 'system-'));
    SYSTEM_FOLDERS.push(system);
    onTestFinished(() => {
      SYSTEM_FOLDERS.pop();
      rmSync(system, { recursive: true });
    });
    plant(system, {
      'bin/mvn': linkTo('../share/maven/bin/mvn'),
      'share/maven/bin/mvn': says('maven'),
      'share/maven/conf/settings.xml': TOKEN,
      'lib/nodejs/bin/node': says('node'),
      'lib/nodejs/include/node/node.h': '',
      'lib/nodejs/etc/npmrc': TOKEN,
    });
    const seat = testSeat({}, { env: { PATH: `${system}/bin:${system}/lib/nodejs/bin:${PATH}` } });
    const line = `grep -rs ${TOKEN} ${system}; mvn; cat ${system}/share/maven/conf/settings.xml`;
    expect(await inJob(seat, line)).toBe('maven\n<settings/>\n');
    seat.config.toolchains.off = ['maven', 'node'];
    expect(await inJob(seat, line.replace(' mvn;', ''))).toBe('<settings/>\n');
  });

  test('a project with a tool in its bin is not taken for a toolchain, but JDK 8 and Go in ~/go are', async () => {
    const seat = seatWith();
    plant(seat.user, {
      'project/bin/deno': linkTo('/bin/true'),
      'project/pkg/tool/main.go': TOKEN,
      'project/release': '',
      'project/conf/production.yml': TOKEN,
      'jdk8/bin/javac': `#!/bin/sh\ncat ${seat.user}/jdk8/jre/lib/rt.jar\n`,
      'jdk8/jre/lib/rt.jar': 'java ',
      'go/bin/go': `#!/bin/sh\ncat ${seat.user}/go/src/runtime/proc.go\n`,
      'go/src/runtime/proc.go': 'go',
      '.profile': 'PATH=~/project/bin:~/jdk8/bin:~/go/bin:$PATH\n',
    });
    const line = `deno && javac && go; grep -rs ${TOKEN} ${seat.user}`;
    expect(await inJob(seat, line)).toBe('java go');
  });

  test('what a job installs with pip, cargo or Go is on its PATH', async () => {
    const line = `for it in .local .cargo go; do
      mkdir -p ~/$it/bin; ln -s /bin/echo ~/$it/bin/from$it; from$it $it; done`;
    expect(await inJob(seatWith(), line)).toBe('.local\n.cargo\ngo\n');
  });

  test('an added folder comes first on PATH, and a private one is refused with the reason', async () => {
    const seat = seatWith('bun');
    plant(seat.user, {
      'my sdk/bin/bun': says('added 2.0'),
      'my sdk/.npmrc': TOKEN,
      'my sdk/maven/bin/mvn': says('maven'),
      'my sdk/maven/conf/settings.xml': TOKEN,
      'my sdk/dotfiles/pypi': TOKEN,
      '.pypirc': linkTo('my sdk/dotfiles/pypi'),
      '.ssh/id': TOKEN,
    });
    seat.config.toolchains.folders = ['~/my sdk', '~', '~/.ssh', seat.home.dir, '~/gone', 'here'];
    expect(await inJob(seat, `bun; grep -rs ${TOKEN} ${seat.user}`)).toBe('added 2.0\n');
    const added = (await seat.toolchains.list()).filter(({ source }) => source === 'added');
    expect(added.map(({ refusal, tools }) => refusal ?? tools)).toEqual([
      [{ name: 'Bun', version: '2.0' }],
      ...Array(3).fill('It holds private files, so a job may not read it.'),
      'There is no such folder.',
      'It is not a full path.',
    ]);
  });

  test("an agent's script runs on our Node, while its commands get the operator's", async () => {
    const seat = seatWith('nvm');
    const agent = `#!/usr/bin/env -S node --no-warnings
      console.log(process.version, process.execArgv[0], String(require('child_process').execSync('node')))`;
    plant(seat.user, { 'agents/agent': agent });
    expect(await inJob(seat, [join(seat.user, 'agents/agent')], { trusted: true })).toBe(
      `${process.version} --no-warnings nvm 1.2.3\n\n`,
    );
  });

  test("a project's activated venv is not a toolchain, and a tool that pipx installed is", async () => {
    const seat = seatWith('uv');
    plant(seat.user, {
      'project/.venv/pyvenv.cfg': '',
      'project/.venv/bin/poetry': says('the project'),
      'pipx/poetry/pyvenv.cfg': '',
      'pipx/poetry/bin/poetry': says('pipx'),
      '.local/bin/poetry': linkTo('../../pipx/poetry/bin/poetry'),
    });
    writeFileSync(join(seat.user, '.profile'), 'PATH=~/project/.venv/bin:$PATH\n', { flag: 'a' });
    expect(await inJob(seat, 'poetry')).toBe('pipx\n');
    seat.context.env.PATH = `${seat.user}/project/.venv/bin:${PATH}`;
    expect(await inJob(seat, ['poetry'], { trusted: true })).toBe('the project\n');
  });

  test('the self-test passes with planted tokens, and names one that a job could read', async () => {
    const { sandbox, user } = seatWith('nvm');
    expect((await sandbox.selfTest()).reason.sentence).toContain('none of the tokens beside it');
    masks.broken = true;
    const { confined, reason } = await sandbox.selfTest().finally(() => (masks.broken = false));
    expect([confined, reason.code]).toEqual([false, 'token_readable']);
    expect(reason.sentence).toMatch(/pip\.conf/);
    expect(readFileSync(join(user, '.npmrc'), 'utf8')).toBe(TOKEN);
  });

  test('a capability is advertised only while its program builds and runs', async () => {
    const seat = seatWith('rustup');
    const cargo = '.rustup/toolchains/stable/bin/cargo';
    let changes = 0;
    seat.toolchains.onChange(() => changes++);
    await seat.toolchains.proveCapabilities();
    expect(seat.toolchains.capabilities()).toContain('node');
    expect(seat.toolchains.capabilities()).not.toContain('rust');
    plant(seat.user, { [cargo]: says('42') });
    await seat.toolchains.proveCapabilities();
    expect([seat.toolchains.capabilities().at(-1), changes]).toEqual(['rust', 2]);
    seat.config.toolchains.off = ['rustup'];
    seat.toolchains.settingsChanged();
    await expect.poll(() => seat.toolchains.capabilities()).not.toContain('rust');
  });
});

test('Seatbelt opens the toolchains and closes their tokens again', async () => {
  const { context, toolchains, user, hostDir } = seatWith('sdkman', 'rustup');
  const visible = await visibleFiles({ argv: ['true'] }, { ...context, toolchains });
  const box = { workDir: hostDir, scratchDir: '/scratch', tempDir: '/scratch/tmp' };
  const { wrapCommandWithSandboxMacOS } =
    await import('@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js');
  const profile = wrapCommandWithSandboxMacOS(seatbeltSettings(visible, box, [], context));
  const rules = profile.split(/\n(?=\((?:allow|deny) )/);
  // The last rule that names a path, or a folder above it, decides.
  const mayRead = (name) =>
    rules
      .filter((rule) => /^\(\w+ file-read\*/.test(rule))
      .findLast((rule) =>
        [...rule.matchAll(/\(subpath \\?"(.*?)\\?"\)/g)].some(([, folder]) =>
          `${join(user, name)}/`.startsWith(`${folder}/`),
        ),
      )
      .startsWith('(allow');
  const maven = '.sdkman/candidates/maven/3.9';
  const names = [`${maven}/bin/mvn`, '.cargo/bin/rustup', `${maven}/conf/settings.xml`];
  expect([...names, '.cargo/credentials.toml'].map(mayRead)).toEqual([true, true, false, false]);
});

test('a Nix profile needs nothing shown but the store', () => {
  expect(layoutOf('/nix/store/abc-profile/bin', {}, '/home')).toMatchObject({
    name: 'Nix',
    parts: [],
  });
});

test('a profile that hangs gives no answer', async () => {
  const { user } = testSeat();
  plant(user, { shell: '#!/bin/sh\nexec sleep 600\n' });
  expect(await askLoginShell({ SHELL: join(user, 'shell') }, { timeoutMs: 50 })).toBeUndefined();
});

test("a later start does not wait for the profile, keeps none of its tokens, and takes up what's new", async () => {
  const { toolchains, context, user, home } = seatWith('bun');
  const programsOf = async (found) => Object.keys((await found.forJob()).programs);
  expect(await programsOf(toolchains)).toContain('bun');
  expect(readFileSync(join(home.dir, 'toolchains.json'), 'utf8')).not.toContain(TOKEN);

  plant(user, managers(user).yarn.files);
  const slow = 'until [ -e ~/go-on ]; do sleep 0.05; done; PATH=~/.yarn/bin:$PATH\n';
  writeFileSync(join(user, '.profile'), slow, { flag: 'a' });
  const later = createSandbox({ ...context, env: { ...context.env } }).toolchains;
  expect(await programsOf(later)).toContain('bun');
  writeFileSync(join(user, 'go-on'), '');
  await expect.poll(async () => (await later.forJob()).programs.yarn).toContain(user);
});
