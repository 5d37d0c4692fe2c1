import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from '../home/home.ts';
import { readToml } from '../home/config/toml.ts';
import { allowedWorkspace, pinnedRunner, saveRunners, viewRunners } from './runners.ts';

const FILE = `theme = "dark"

[[runner]]
id = "bâtir"
capability = "build-runner"
command = ["agent", "--task={packet_file}"]
gate_command = ["make", "test"]
workspace_allowlist = ["/srv/code"]
note = "mine"
`;
const RUNNER = {
  id: 'bâtir',
  capability: 'build-runner',
  command: ['agent', '--task={packet_file}'],
  gate_command: ['make', 'test'],
  workspace_allowlist: ['/srv/code'],
  timeout_secs: 1800,
};

function homeWith(text) {
  const home = homeAt(tempDir());
  writeFileSync(home.runnersFile, text);
  return home;
}

test('a byte-order mark and CRLF change nothing, and a missing file holds no runners', () => {
  const home = homeWith(`\uFEFF${FILE.replaceAll('\n', '\r\n')}`);
  expect(viewRunners(home)).toEqual({ runners: [RUNNER] });
  expect(viewRunners(homeAt(tempDir()))).toEqual({ runners: [] });
});

test.each([
  [['id = "bâtir"', 'id = " "'], 'runner 1: id must be a name'],
  [['"build-runner"', '"builder"'], 'runner "bâtir": capability must be one of'],
  [['{packet_file}', 'x'], 'runner "bâtir": command must contain {packet_file}'],
  [['["make", "test"]', '"make test"'], 'runner "bâtir": gate_command must be a list'],
  [['["make", "test"]', '[]'], 'runner "bâtir": gate_command must name'],
  [['/srv/code', '~/code'], 'runner "bâtir": workspace_allowlist must hold whole paths'],
  [['["/srv/code"]', '[]'], 'runner "bâtir": workspace_allowlist must name'],
  [['note = "mine"', 'agent = "claude"'], 'runner "bâtir": command cannot stand beside agent'],
  [['note = "mine"', 'timeout_secs = 0'], 'runner "bâtir": timeout_secs must be a whole number'],
  [['note = "mine"', 'timeout_secs = 9223372036854775807'], 'timeout_secs must be a whole number'],
  [['note = "mine"', FILE.slice(15)], 'runner "bâtir": id is used twice'],
  [['note = "mine"', 'gate = "make check"'], 'gate cannot stand beside gate_command'],
  [['note = "mine"', 'setup = ["npm", "ci"]'], 'setup must be a shell line'],
  [['note = "mine"', 'env = { "A B" = "1" }'], 'env cannot have a variable named "A B"'],
  [['note = "mine"', 'copy_files = ["a/../../.ssh/id"]'], 'copy_files must hold paths inside'],
  [['note = "mine"', 'repairs = 11'], 'repairs must be a whole number from 0 to 10'],
  [['[[runner]]', '[runner]'], 'in double brackets'],
  [['[[runner]]', '[[runners]]'], 'not [[runners]]'],
  [['"mine"', '“mine”'], 'line 9'],
])('%j is refused with its runner and field', ([before, after], message) => {
  expect(viewRunners(homeWith(FILE.replace(before, after))).problem.sentence).toContain(message);
});

test('saving keeps unknown keys, and a runner can change from a command to an agent', () => {
  const home = homeWith(FILE);
  const { command: _command, ...rest } = RUNNER;
  saveRunners(home, [{ ...rest, agent: 'claude' }]);
  const runner = [{ ...rest, agent: 'claude', note: 'mine' }];
  expect(readToml(home.runnersFile)).toEqual({ theme: 'dark', runner });
});

test.each(['&&', '||', '|'])(
  'a gate_command with a bare %s never runs, and its fix does',
  (operator) => {
    const home = homeWith(FILE.replace('"test"]', `"${operator}", "echo", "it's done"]`));
    const fix = `Write gate = "make ${operator} echo 'it'\\\\''s done'" in its place.`;
    expect(() => pinnedRunner(home, 'bâtir')).toThrow(
      expect.objectContaining({ code: 'bad_runners', fix }),
    );
    const [stored] = viewRunners(home).runners;
    expect(() => saveRunners(home, [{ ...stored, id: 'new' }])).toThrow('without a shell');
    writeFileSync(home.runnersFile, FILE.replace(/gate_command.*/, fix.slice(6, -14)));
    expect(pinnedRunner(home, 'bâtir').gate).toBe(`make ${operator} echo 'it'\\''s done'`);
  },
);

test('a variable or a setup that is taken out is gone from the file', () => {
  const home = homeWith(`${FILE}setup = "make"\nenv = { A = 1, B = "b" }\n`);
  expect(pinnedRunner(home, 'bâtir').env).toEqual({ A: '1', B: 'b' });
  saveRunners(home, [{ ...RUNNER, gate_command: [], gate: 'a && b', env: { B: 'b' } }]);
  const { gate_command: _argv, ...rest } = RUNNER;
  expect(readToml(home.runnersFile).runner).toEqual([
    { ...rest, gate: 'a && b', env: { B: 'b' }, note: 'mine' },
  ]);
});

test('a bad edit of the file leaves the last good runners in use', () => {
  const home = homeWith(FILE);
  viewRunners(home);
  writeFileSync(home.runnersFile, '[[runner');
  expect([viewRunners(home).problem, pinnedRunner(home, 'bâtir')]).toEqual([
    expect.anything(),
    RUNNER,
  ]);
});

test('nothing is saved for a bad runner, nor over a file that has a fault', () => {
  const home = homeWith(FILE);
  expect(() => saveRunners(home, [{ ...RUNNER, gate_command: [] }])).toThrow('gate_command');
  expect(readFileSync(home.runnersFile, 'utf8')).toBe(FILE);
  expect(() => saveRunners(homeWith(FILE.replace('{packet_file}', '')), [])).toThrow('command');
});

test('only a pinned build-runner runs missions', () => {
  const home = homeWith(`${FILE}[[runner]]\nid="n"\ncapability="naming-runner"\ncommand=["x"]`);
  const refusal = (code) => expect.objectContaining({ code });
  expect(pinnedRunner(home, 'bâtir')).toEqual(RUNNER);
  expect(() => pinnedRunner(home, 'other')).toThrow(refusal('unpinned_runner'));
  expect(() => pinnedRunner(home, 'n')).toThrow(refusal('not_a_build_runner'));
});

test('the allowlist is matched by whole names, after links are resolved', () => {
  const dir = tempDir();
  for (const name of ['code/..app', 'code-old', 'secret/deep']) {
    mkdirSync(join(dir, name), { recursive: true });
  }
  symlinkSync(join(dir, 'secret/deep'), join(dir, 'code/out'));
  symlinkSync(join(dir, 'code'), join(dir, 'shortcut'));
  const runner = { ...RUNNER, workspace_allowlist: [`${dir}/shortcut/`] };
  expect(allowedWorkspace(runner, `${dir}/shortcut/..app/`)).toBe(`${dir}/code/..app`);
  for (const path of ['code-old', 'code/../secret', 'code/out', 'code/out/..', 'code/no/../..']) {
    expect(() => allowedWorkspace(runner, `${dir}/${path}`)).toThrow(
      expect.objectContaining({ code: 'workspace_not_allowed' }),
    );
  }
});

test('a mangled file gives runners or a named problem', async () => {
  const home = homeWith('');
  const patch = fc.oneof(fc.string(), fc.constantFrom('1', '{}', '[[1]]', 'true', '2020-01-01'));
  const property = fc.property(fc.nat(FILE.length), fc.nat(40), patch, (at, cut, text) => {
    writeFileSync(home.runnersFile, FILE.slice(0, at) + text + FILE.slice(at + cut));
    expect([undefined, 'bad_runners', 'bad_config']).toContain(viewRunners(home).problem?.code);
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
});
