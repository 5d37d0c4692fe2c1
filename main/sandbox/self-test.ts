import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { nodeRuntime } from '../platform/app-files.ts';
import { realOrSame } from '../platform/paths.ts';
import { removeFolder } from '../platform/folders.ts';
import { type Reason, reasonOf } from '../platform/problem.ts';
import { describeEnding } from './endings.ts';
import { runsInContainers } from './modes.ts';
import { isFile } from './programs.ts';
import type { Box, Sandbox, SandboxContext, SelfTest } from './sandbox.ts';
import { newMark } from './job-environment.ts';
import { scratchDir } from './scratch-dir.ts';
import { plantTokens } from './toolchains/planted-tokens.ts';

const TIME_LIMIT_MS = 60_000;
/** It opens the key and the tokens, and never reads them. Its one connection is to our own server's port. */
const PROBE = `
const fs = require('fs'), [key, planted, port, token, files] = process.argv.slice(1);
const works = (act) => { try { act(); return true } catch { return false } };
const { tokens, programs } = JSON.parse(files);
const inodeOf = (path) => { try { return String(fs.fstatSync(fs.openSync(path), { bigint: true }).ino) } catch {} };
const seen = {
  token: tokens.find(([path, inode]) => inodeOf(path) === inode)?.[0],
  toolchainHidden: !programs.every(inodeOf),
  toolchainWritable: programs.some((path) => works(() => fs.appendFileSync(path, 'x'))),
  key: works(() => fs.openSync(key)),
  planted: works(() => fs.openSync(planted)),
  work: works(() => fs.writeFileSync('written', token)),
  wired: !works(() => require('assert')(Object.values(require('os').networkInterfaces()).flat().every((it) => it.internal))),
};
const report = (loopback) => { console.log(JSON.stringify({ ...seen, loopback })); process.exit() };
require('net').connect(port, '127.0.0.1').on('data', (said) => report(said == token)).on('error', () => report(false));
setTimeout(report, 5000, false);`;

type Findings = Record<
  'key' | 'planted' | 'work' | 'loopback' | 'wired' | 'toolchainHidden' | 'toolchainWritable',
  boolean
> & { token?: string };

function faultIn(findings: Findings, { config, home }: SandboxContext): Reason | undefined {
  const fault = (code: string, sentence: string, launcherFix?: string) => {
    const { mode } = config().sandbox;
    const other = `Set mode = "${mode === 'builtin' ? 'docker' : 'builtin'}" under [sandbox].`;
    return { code, sentence, fix: mode === 'launcher' ? launcherFix : other };
  };
  const hide = `Make the launcher hide ${home.dir}, but for ${home.workDir}.`;
  if (findings.key) return fault('key_readable', "A job can read the seat's key.", hide);
  if (findings.planted) return fault('home_readable', "A job can read the seat's files.", hide);
  if (findings.token) return fault('token_readable', `A job can read ${findings.token}.`);
  if (findings.toolchainWritable)
    return fault('toolchain_writable', 'A job can change a toolchain.');
  if (findings.toolchainHidden) return fault('toolchain_hidden', 'A job cannot read a toolchain.');
  if (!findings.work) {
    const fix = `Make the launcher show ${home.workDir} for writing.`;
    return fault('work_unwritable', 'A job cannot write to its work folder.', fix);
  }
  // Many launchers confine files alone, and the doctor then names the network as open.
  if (!findings.loopback || config().sandbox.mode === 'launcher') return undefined;
  return fault('loopback_reachable', "A job can reach this computer's own network services.");
}

/** Launches a real job that tries what a job must not be able to do. */
export async function selfTest(
  sandbox: Sandbox,
  context: SandboxContext,
  alsoTry?: (box: Box) => Promise<SelfTest>,
): Promise<SelfTest> {
  const { home, config } = context;
  const id = newMark(home);
  const token = randomUUID();
  const planted = join(home.dir, id);
  const hostDir = runsInContainers(sandbox.mode) ? undefined : join(home.workDir, id);
  const server = createServer((socket) => socket.on('error', () => {}).end(token));
  const cleanUp: (() => unknown)[] = [() => server.close()];
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    mkdirSync(hostDir ?? home.dir, { recursive: true, mode: 0o700 });
    if (hostDir) cleanUp.unshift(() => removeFolder(hostDir));
    writeFileSync(planted, token, { mode: 0o644 });
    cleanUp.unshift(() => rmSync(planted, { force: true }));
    const box = await sandbox.open({ id, hostDir });
    cleanUp.unshift(() => box.close());

    const { port } = server.address() as AddressInfo;
    // What a launcher shows is the operator's choice, and an image has toolchains of its own.
    const pretendHome =
      sandbox.mode === 'builtin' && (await scratchDir(home, realOrSame(tmpdir())));
    if (pretendHome) cleanUp.push(() => removeFolder(pretendHome));
    const { tools, tokens, programs } = pretendHome
      ? plantTokens(pretendHome, await sandbox.toolchains.forJob(), context)
      : { tools: undefined, tokens: [], programs: [] };
    const files = JSON.stringify({ tokens, programs });
    const argv = [
      pretendHome ? nodeRuntime() : 'node',
      '-e',
      PROBE,
      home.keyFile,
      planted,
      String(port),
      token,
      files,
    ];
    const probe = await box.spawn({ argv, tools, network: 'policy', timeoutMs: TIME_LIMIT_MS });
    const [ending, report] = await Promise.all([probe.ended, text(probe.stdout)]);
    if (ending.cause !== 'exit' || ending.code !== 0) {
      const reason = describeEnding(ending, config().sandbox.limits);
      const lead = ending.cause === 'launch_failed' ? '' : "The sandbox's test job failed. ";
      return { confined: false, reason: { ...reason, sentence: lead + reason.sentence } };
    }
    const findings = JSON.parse(report) as Findings;
    // What the job wrote must also be what the host finds.
    const written = hostDir && join(hostDir, 'written');
    if (written) findings.work &&= isFile(written) && readFileSync(written, 'utf8') === token;
    const fault = faultIn(findings, context);
    if (!fault && alsoTry) return await alsoTry(box);
    const sentence = findings.loopback
      ? "A test job could write its work folder, and could not reach the seat's key and files. It shares this computer's network."
      : "A test job could write its work folder, and could reach neither the seat's key and files nor this computer's services.";
    const ofTokens = pretendHome
      ? ' It could read a toolchain, and none of the tokens beside it.'
      : '';
    const networkCut = !findings.loopback && !findings.wired;
    return {
      confined: !fault,
      networkCut,
      reason: fault ?? { code: 'confined', sentence: sentence + ofTokens },
    };
  } catch (error) {
    return { confined: false, reason: reasonOf(error) };
  } finally {
    for (const step of cleanUp) await step();
  }
}
