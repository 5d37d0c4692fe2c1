import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commitTo, git, testMissions } from '../../e2e/fixtures/missions.fixture.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { openLocalMission } from './local-mission.ts';
import { inspectRepository, recentRepositories } from './repositories.ts';
import { suggestGate } from './suggest-gate.ts';

const PACKAGE = { 'package.json': '\uFEFF{"scripts":{"test":"vitest run"}}' };

test.each([
  [{ ...PACKAGE, 'package-lock.json': '' }, 'npm ci', 'npm test'],
  [{ ...PACKAGE, 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm test'],
  [{ ...PACKAGE, 'yarn.lock': '', '.yarnrc.yml': '' }, 'yarn install --immutable', 'yarn test'],
  [
    { ...PACKAGE, 'go.mod': '' },
    'npm install --no-package-lock && go mod download',
    'npm test && go test ./...',
  ],
  [{ 'Cargo.toml': '', Makefile: 'test:\n' }, undefined, 'cargo test'],
  [
    { 'pyproject.toml': '[project]', 'uv.lock': '' },
    'uv sync --locked',
    'uv run --with pytest pytest',
  ],
  [
    { 'pyproject.toml': '[tool.ruff]', 'requirements-dev.txt': '', 'requirements; rm.txt': '' },
    'python3 -m venv .venv && .venv/bin/pip install -r requirements-dev.txt pytest',
    '.venv/bin/python -m pytest',
  ],
  [
    { 'setup.py': '', 'requirements/dev.txt': '', 'requirements/tests.txt': '' },
    'python3 -m venv .venv && .venv/bin/pip install -e . -r requirements/tests.txt pytest',
    '.venv/bin/python -m pytest',
  ],
  [
    { 'pyproject.toml': '\uFEFF[project.optional-dependencies]\r\ndev = []\r\ntest = []' },
    "python3 -m venv .venv && .venv/bin/pip install -e '.[test]' pytest",
    '.venv/bin/python -m pytest',
  ],
  [
    { 'pyproject.toml': '[project]\n[dependency-groups]\ntests = []' },
    "python3 -m venv .venv && .venv/bin/pip install 'pip>=25.1' && .venv/bin/pip install -e . --group tests pytest",
    '.venv/bin/python -m pytest',
  ],
  [{ 'pom.xml': '', mvnw: '' }, undefined, './mvnw -B test'],
  [{ 'build.gradle.kts': '' }, undefined, 'gradle --no-daemon test'],
  [{ Makefile: 'test := 1\r\ncheck: all\r\n' }, undefined, 'make check'],
  [
    { 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\""}}' },
    undefined,
    undefined,
  ],
  [{ 'package.json': 'null' }, undefined, undefined],
])('%j suggests %s, then %s', (files, setup, gate) => {
  const found = suggestGate(new Map(Object.entries(files)));
  expect([found?.setup, found?.gate]).toEqual([setup, gate]);
});

describe.skipIf(lacks({ git: 'git' }))('a repository in the composer', () => {
  test('it is found as people type it, and suggests from what is committed', async () => {
    const { parts, repo } = testMissions({
      files: { ...PACKAGE, 'src/a.js': '', 'requirements/tests.txt': '' },
    });
    git(repo, 'branch', 'release');
    writeFileSync(join(repo, 'package-lock.json'), '{}');
    writeFileSync(join(repo, '.env'), 'KEY=secret');
    const found = await inspectRepository(parts, repo);
    expect(found).toMatchObject({
      path: repo,
      branch: 'main',
      branches: ['main', 'release'],
      uncommitted: { total: 1, first: ['package-lock.json'] },
      runnerIds: ['shell'],
      suggestion: { from: ['package.json', 'requirements/tests.txt'] },
    });
    for (const typed of ['~/My Code/café/', ` "${repo}" `, join(repo, 'src')])
      expect(await inspectRepository(parts, typed)).toEqual(found);
    for (const typed of [dirname(repo), '~/absent', 'café'])
      await expect(inspectRepository(parts, typed)).rejects.toMatchObject({
        code: 'not_a_repository',
      });
  });

  test('the suggestion is for the chosen branch', async () => {
    const { parts, repo } = testMissions({ files: PACKAGE });
    git(repo, 'switch', '--quiet', '--create', 'release');
    commitTo(repo, { 'package.json': '{}', Makefile: 'check:\n' });
    git(repo, 'switch', '--quiet', 'main');
    expect(await inspectRepository(parts, repo, 'release')).toMatchObject({
      branch: 'main',
      suggestion: { gate: 'make check' },
    });
  });

  test('the recent ones are repositories that are still there, the latest first', () => {
    const { parts, repo } = testMissions();
    expect(recentRepositories(parts)).toEqual([]);
    const [other, gone] = ['other', 'gone'].map((name) => join(dirname(repo), name));
    for (const workspace of [repo, other, repo, gone]) {
      mkdirSync(join(workspace, '.git'), { recursive: true });
      openLocalMission(parts, { runnerId: 'shell', workspace, packet: 'Do it' });
    }
    rmSync(gone, { recursive: true });
    expect(recentRepositories(parts)).toEqual([repo, other]);
  });
});
