import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { testKey } from '../../e2e/support/practice.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { testAgentArgv } from '../../e2e/support/test-agent.ts';
import { createAgentPool } from '../agents/pool.ts';
import { createChecks } from '../checks/runner.ts';
import { systemClock } from '../common/clock.ts';
import { createLog } from '../common/log.ts';
import { createRedactor } from '../common/redact.ts';
import { Slots } from '../common/slots.ts';
import { homeAt } from '../config/home.ts';
import { createDelivery } from '../delivery/delivery.ts';
import { createSandbox } from '../sandbox/create-sandbox.ts';
import { Store } from '../store/store.ts';
import { createMissions } from './missions.ts';

export const SECRET = 'planted-secret-4f9a1c';

/** The engine on a real store, git, sandbox and ACP agent. */
export function testEngine(keys = {}, more = {}) {
  const dir = tempDir();
  const home = homeAt(join(dir, 'seat'));
  mkdirSync(home.dir);
  const { signer, pubkey } = testKey();
  const settings = testConfig({ agents: { tester: { argv: testAgentArgv() } }, ...keys });
  const logged = [];
  const redact = createRedactor({ secrets: [SECRET] });
  const store = new Store(home.storeFile);
  const log = createLog(redact, [(line) => logged.push(line)]);
  const env = { PATH: process.env.PATH, HOME: dir, CANARY: SECRET };
  const base = { home, config: () => settings, clock: systemClock, log, store, env, ...more };
  const sandbox = createSandbox(base);
  const parts = {
    ...base,
    redact,
    pubkey,
    sandbox,
    slots: new Slots(2),
    agents: createAgentPool({ ...base, sandbox }),
    delivery: createDelivery({ ...base, sandbox, signer }),
    checks: createChecks({ ...base, sandbox }),
  };
  const engines = [];
  /** Another engine on the same home, as after a restart. */
  function reopen() {
    engines.push(createMissions(parts));
    engines.at(-1).start();
    return engines.at(-1);
  }
  onTestFinished(async () => {
    for (const engine of engines) await engine.stop();
    await parts.agents.stop();
    store.close();
  });
  return { ...parts, parts, dir, settings, logged, reopen, missions: reopen() };
}

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8' }).trim();
}

export function commitTo(repo, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(repo, path)), { recursive: true });
    writeFileSync(join(repo, path), text);
  }
  git(repo, 'add', '--all');
  git(repo, 'commit', '--quiet', '--message', 'Work');
  return git(repo, 'rev-parse', 'HEAD');
}

/** An engine, an operator's repository, and a runner whose packets are shell scripts. */
export function testDesk({ runner = {}, files = {}, keys = {}, more = {} } = {}) {
  const engine = testEngine(keys, more);
  const repo = join(engine.dir, 'My Code', 'café');
  mkdirSync(repo, { recursive: true });
  git(repo, 'init', '--quiet', '--initial-branch=main');
  const base = commitTo(repo, { 'a.txt': 'one\n', 'gate.sh': 'echo fine\n', ...files });
  const pin = (changes = {}) =>
    engine.missions.saveRunners([
      {
        id: 'shell',
        capability: 'build-runner',
        command: ['sh', '{packet_file}'],
        gate_command: ['sh', 'gate.sh'],
        workspace_allowlist: [dirname(repo)],
        timeout_secs: 60,
        ...runner,
        ...changes,
      },
    ]);
  pin();
  const compose = (packet, workspace = repo) =>
    engine.missions.compose({ runnerId: 'shell', workspace, packet });
  async function run(packet, workspace = repo) {
    const id = compose(packet, workspace);
    await engine.missions.finished(id);
    return engine.missions.detail(id);
  }
  return { ...engine, repo, base, pin, compose, run };
}

export const phasesOf = ({ letters }) => letters.map(({ letter }) => letter.phase);

export async function transcriptText(missions, id, kind = 'message') {
  const { entries } = await missions.transcript(id);
  return entries.flatMap((entry) => (entry.kind === kind ? [entry.text] : [])).join('');
}

/** A `sleep` that can be told from every other process on this computer. */
export function markedSleep() {
  const seconds = `9000.${String(Math.random()).slice(2, 12)}`;
  const isRunning = () =>
    readdirSync('/proc').some((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
      } catch {
        return false;
      }
    });
  return { command: `sleep ${seconds}`, isRunning };
}
