import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, test } from 'vitest';
import { lacks } from '../support/needs.ts';
import { checkout, expectPaidDemo, run, SLOW_MS, suiteDir } from './programs.ts';

// The computer's own Node and npm, however old, and none of the checkout's tools.
const PATH = (process.env.PATH ?? '')
  .split(delimiter)
  .filter((folder) => !folder.startsWith(checkout))
  .join(delimiter);
// npm needs the developer's registry and certificates, but not what `npm test` says of itself.
const OF_THIS_RUN = /^(npm_(?!config_(registry|cache|userconfig)$)|NODE_ENV$|VITEST|INIT_CWD$)/;
const settings = Object.entries(process.env).filter(([name]) => !OF_THIS_RUN.test(name));
const env = { ...Object.fromEntries(settings), PATH };

describe.skipIf(lacks({ git: 'git', bwrap: 'bubblewrap' }))('npm', { timeout: SLOW_MS }, () => {
  const at = suiteDir();

  // Packing builds, and other tests are running what is in the checkout's out/.
  beforeAll(async () => {
    const list = ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    const files = (await run(list, { cwd: checkout })).stdout.split('\0').filter(Boolean);
    for (const file of files.filter((name) => existsSync(join(checkout, name)))) {
      cpSync(join(checkout, file), at('source', file));
    }
    const git = (...args: string[]) => run(['git', ...args], { cwd: at('source'), env: { PATH } });
    await git('init');
    await git('add', '--all');
    await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'All');
  });

  async function installAndTrade(project: string, source: string) {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{}');
    const flags = ['--prefer-offline', '--no-audit', '--no-fund'];
    await run(['npm', 'install', ...flags, source], { cwd: project, env });
    const boxseat = join(project, 'node_modules/.bin/boxseat');
    // Where npm did not allow the install script, the first command gets a Node that is new enough.
    await run([boxseat, '--version'], { cwd: project, env });
    return run([boxseat, 'demo', '--json'], { cwd: project, env: { PATH, HOME: project } });
  }

  test('the package from npm pack runs boxseat demo', async () => {
    for (const borrowed of ['node_modules', '.runtime/node']) {
      if (!existsSync(join(checkout, borrowed))) continue;
      mkdirSync(dirname(at('source', borrowed)), { recursive: true });
      symlinkSync(join(checkout, borrowed), at('source', borrowed));
    }
    const pack = ['npm', 'pack', '--pack-destination', at()];
    const { stdout } = await run(pack, { cwd: at('source'), env });
    const tarball = at(stdout.trim().split('\n').at(-1) ?? '');
    expectPaidDemo(await installAndTrade(at('from-tarball'), tarball));
  });

  test('an install from git runs boxseat demo', async () => {
    const url = `git+${pathToFileURL(at('source')).href}`;
    expectPaidDemo(await installAndTrade(at('from-git'), url));
  });
});
