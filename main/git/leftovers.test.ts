import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDelivery, writeFiles } from '../../e2e/fixtures/delivery.fixture.ts';
import { developer } from '../../e2e/fixtures/real-repos.fixture.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { tempDir } from '../../e2e/support/temp.ts';

const CACHE_TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n';
const ELF = '\x7fELF\x02';

async function outcomeOf(job) {
  const { tree, leftovers } = await job.workspace.snapshot();
  const changed = (await job.repo.changes(tree)).map(({ path }) => path);
  return {
    changed,
    leftovers: Object.fromEntries(leftovers.map(({ path, what }) => [path, what])),
  };
}

test.skipIf(lacks({ python3: 'python3', npm: 'npm' }))(
  'a real venv under any name, real node_modules and bytecode are left out and listed',
  async () => {
    const job = await (await testDelivery()).open();
    const dependency = tempDir();
    writeFiles(dependency, { 'package/package.json': '{"name":"dep","version":"1.0.0"}' });
    writeFiles(job.dir, { 'app.py': '', 'web/package.json': '{}', 'tool/main.py': '' });
    await developer().sh(
      job.dir,
      `python3 -m venv --without-pip my-tools tool; rm -f my-tools/.gitignore tool/.gitignore
      python3 -m compileall -q app.py; echo TOKEN=secret > .env
      tar -C ${dependency} -czf ${dependency}/dep.tgz package
      cd web; npm install --offline --no-audit --no-fund --no-update-notifier ${dependency}/dep.tgz`,
    );
    const { changed, leftovers } = await outcomeOf(job);
    expect(changed).toEqual([
      'app.py',
      'tool/main.py',
      'web/package-lock.json',
      'web/package.json',
    ]);
    expect(leftovers).toMatchObject({
      '.env': 'local settings, which may hold secrets',
      __pycache__: "Python's bytecode",
      'my-tools': 'a Python virtual environment',
      'tool/bin': 'a Python virtual environment',
      'web/node_modules': 'installed Node packages',
    });
  },
);

test("a tool's mark makes a leftover", async () => {
  const job = await (await testDelivery()).open();
  const sources = ['c/CMakeLists.txt', 'java/pom.xml', 'kt/build.gradle.kts', 'py/pyproject.toml'];
  const made = {
    out: { 'out/CACHEDIR.TAG': CACHE_TAG, 'out/data': '' },
    target: { 'target/.rustc_info.json': '{}' },
    tools: { 'tools/conda-meta/history': '==> today <==' },
    'java/target': { 'java/target/classes/A.txt': '' },
    'kt/build': { 'kt/build/tmp/a': '' },
    'kt/.gradle': { 'kt/.gradle/8.5/a': '' },
    'c/b': { 'c/b/CMakeCache.txt': '', 'c/b/CMakeFiles/a': '' },
    'py/x.egg-info': { 'py/x.egg-info/PKG-INFO': '' },
    'py/dist': { 'py/dist/x-1-py3-none-any.whl': '' },
    'py/build': { 'py/build/bdist.linux/a': '' },
    obj: { 'obj/project.assets.json': '{}' },
    coverage: { 'coverage/lcov.info': '' },
    node_modules: { 'node_modules/left-pad/package.json': '{}' },
    '.coverage': { '.coverage': 'SQLite format 3\0' },
    '.env.local': { '.env.local': '# Mine\nexport KEY=1\n' },
    'a.o': { 'a.o': ELF },
    server: { server: ELF },
  };
  writeFiles(job.dir, Object.assign({}, ...Object.values(made)));
  writeFiles(job.dir, Object.fromEntries(sources.map((path) => [path, ''])));
  chmodSync(join(job.dir, 'server'), 0o755);
  const { changed, leftovers } = await outcomeOf(job);
  expect(changed).toEqual(sources);
  expect(new Set(Object.keys(leftovers))).toEqual(new Set(Object.keys(made)));
});

test('a name alone makes none, and a tracked file or one that a rule asks for is never dropped', async () => {
  const seat = await testDelivery();
  const tracked = {
    '.env': 'PORT=1\n',
    'node_modules/.package-lock.json': '{}',
    'node_modules/patched/index.js': 'old',
  };
  const job = await seat.open({ base: await seat.publish(tracked) });
  const outside = tempDir();
  writeFiles(outside, { history: 'x' });
  const written = {
    '.env': 'PORT=2\n',
    '.env.example': 'KEY=change-me\n',
    '.gitignore': '!/wanted/.env\n',
    'build/make.sh': '',
    'coverage/policy.md': '',
    'dist/index.js': '',
    'env/settings.py': '',
    'node_modules/patched/index.js': 'new',
    'node_modules/patched/more.js': '',
    'notes/CACHEDIR.TAG': 'What such a file is for',
    'target/classes/list.txt': '',
    'tests/fixtures/.env': 'A=1\n',
    'tests/fixtures/node_modules/fake/package.json': '{}',
    'tests/fixtures/sample.o': ELF,
    'venv/README.md': '',
    'wanted/.env': 'A=1\n',
  };
  writeFiles(job.dir, written);
  symlinkSync(outside, join(job.dir, 'venv/conda-meta'));
  const { changed, leftovers } = await outcomeOf(job);
  expect(new Set(changed)).toEqual(new Set([...Object.keys(written), 'venv/conda-meta']));
  expect(leftovers).toEqual({});
});
