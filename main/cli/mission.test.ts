import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { COMPILE_CACHE, tempDir } from '../../e2e/support/temp.ts';
import { commitTo, git, markedSleep } from '../../e2e/fixtures/missions.fixture.ts';

const CLI = join(import.meta.dirname, '../cli.ts');

function missionHome() {
  const dir = tempDir();
  for (const folder of ['seat', 'code']) mkdirSync(join(dir, folder));
  git(join(dir, 'code'), 'init', '--quiet');
  commitTo(join(dir, 'code'), { 'a.txt': 'one\n' });
  const config = 'relay_url = "ws://127.0.0.1:9"\naccepted_mints = ["https://127.0.0.1:9"]';
  writeFileSync(join(dir, 'seat/config.toml'), config);
  writeFileSync(
    join(dir, 'seat/runners.toml'),
    `[[runner]]\nid = "sh"\ncapability = "build-runner"\ncommand = ["sh", "{packet_file}"]
     gate_command = ["grep", "two", "a.txt"]\nworkspace_allowlist = ["${dir}/code"]`,
  );
  function mission(...args) {
    const { promise, resolve } = Promise.withResolvers();
    const options = { cwd: dir, env: { PATH: process.env.PATH, HOME: dir, ...COMPILE_CACHE } };
    const argv = [CLI, 'mission', ...args, '--home', 'seat', '--json'];
    const child = execFile(process.execPath, argv, options, (error, stdout) =>
      resolve({ exit: error?.code ?? 0, ...JSON.parse(stdout || '{}') }),
    );
    return Object.assign(promise, { child });
  }
  function run(packet, runner = 'sh', workspace = 'code') {
    writeFileSync(join(dir, 'packet.md'), packet);
    return mission('run', '--runner', runner, '--workspace', workspace, '--packet', 'packet.md');
  }
  const printed = (...args) =>
    execFileSync(process.execPath, [CLI, 'mission', ...args, '--home', 'seat'], {
      cwd: dir,
      env: { HOME: dir, ...COMPILE_CACHE },
      encoding: 'utf8',
    });
  return { dir, mission, run, printed };
}

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git' }))('boxseat mission', () => {
  test('runs with no relay, mint or agent, and the other commands read what it recorded', async () => {
    const { mission, run } = missionHome();
    const ran = await run('\uFEFFecho two >> a.txt');
    const { mission_id } = ran;
    expect(ran.exit).toBe(0);
    expect(ran.letters.map(({ phase }) => phase)).toEqual([
      'judging',
      'executing',
      'gate',
      'merge_wait',
    ]);
    expect(await mission('show', mission_id)).toEqual(ran);
    expect(await mission('list')).toMatchObject({ total: 1, missions: [{ mission_id }] });
    expect(await mission('grade', mission_id)).toMatchObject({
      lines_added: 1,
      gate: { log_matches: true },
    });
    expect(await mission('export', 'all.jsonl')).toEqual({ exit: 0, letters: 4 });
    expect(await mission('import', 'all.jsonl')).toMatchObject({ letters: 0, duplicates: 4 });
    expect(await mission('land', mission_id)).toMatchObject({ exit: 1 });
  });

  test("a failed gate's log is printed with its path, and the result can be followed up and gated again", async () => {
    const { dir, mission, run, printed } = missionHome();
    const runners = join(dir, 'seat/runners.toml');
    const gate = `gate = "cat a.txt && grep two a.txt"\nrepairs = 0`;
    writeFileSync(runners, readFileSync(runners, 'utf8').replace(/gate_command.*/, gate));
    const { exit, mission_id, gate_log } = await run('echo almost >> a.txt');
    expect([exit, readFileSync(gate_log, 'utf8')]).toEqual([2, 'one\nalmost\n']);
    expect(printed('show', mission_id)).toContain(
      `  | one\n  | almost\nThe whole log: ${gate_log}\n`,
    );
    writeFileSync(join(dir, 'fix.md'), 'sed -i s/almost/two/ a.txt; exit');
    const fixed = await mission('follow-up', mission_id, '--packet', 'fix.md');
    expect([fixed.exit, (await mission('gate', fixed.mission_id)).phase]).toEqual([
      0,
      'merge_wait',
    ]);
  });

  test('a refusal exits with 2, names its cause and leaves no seat behind', async () => {
    const { dir, mission, run } = missionHome();
    const refused = (code) => ({ exit: 2, error: { code } });
    expect(await run('true', 'other')).toMatchObject(refused('unpinned_runner'));
    expect(await run('true', 'sh', '.')).toMatchObject(refused('workspace_not_allowed'));
    expect(await run(Buffer.from([0xff, 0xfe]))).toMatchObject(refused('bad_packet'));
    expect(await mission('show', 'msn_000000000000')).toMatchObject(refused('unknown_mission'));
    expect(existsSync(join(dir, 'seat/key'))).toBe(false);
  });

  test('killed mid-mission it leaves no process and one final state; Ctrl-C stops it in order', async () => {
    const { mission, run } = missionHome();
    const ends = [];
    for (const signal of ['SIGKILL', 'SIGINT']) {
      const sleeper = markedSleep();
      const running = run(`setsid ${sleeper.command} & wait`);
      await expect.poll(sleeper.isRunning).toBe(true);
      running.child.kill(signal);
      ends.push(await running);
      await expect.poll(sleeper.isRunning).toBe(false);
    }
    expect(ends[1]).toMatchObject({ exit: 2, phase: 'failed' });
    const { missions } = await mission('list');
    const causes = missions.map(({ head }) => head.verdict.gist.split(':')[0]);
    expect(causes.sort()).toEqual(['interrupted', 'stopped']);
  });
});
