import { setTimeout as sleep } from 'node:timers/promises';
import { problemFrom, reasonOf } from '../../platform/problem.ts';
import { runProgram } from '../../platform/process.ts';
import type { Client } from '../../api/client.ts';
import { connectOver } from '../../api/stream-client.ts';
import { sshArguments, type SshTarget, whySshFailed } from './ssh-command.ts';

const KEPT_STDERR = 8000;
const GREETING_MS = 60_000;
const LAST_WORDS_MS = 2000;

/** Runs the seat's bridge through the operator's own ssh. Aborting `signal` ends ssh. */
export async function connectBySsh(target: SshTarget, signal: AbortSignal): Promise<Client> {
  const ssh = runProgram('ssh', sshArguments(target), {
    // Their ssh config may need any of their variables: an agent's socket, a proxy's login.
    extendEnv: true,
    buffer: false,
    reject: false,
    cancelSignal: signal,
  });
  let stderr = '';
  ssh.stderr.on('data', (chunk) => (stderr = (stderr + String(chunk)).slice(-KEPT_STDERR)));
  const silence = setTimeout(() => ssh.kill(), GREETING_MS);
  try {
    const client = await connectOver({ input: ssh.stdout, output: ssh.stdin });
    void client.closed.then(() => ssh.kill());
    return client;
  } catch (error) {
    if (reasonOf(error).code !== 'disconnected') throw error;
    // A shared connection's master process keeps stderr open after this ssh has ended.
    const ended = await Promise.race([ssh, sleep(LAST_WORDS_MS)]);
    throw problemFrom(
      whySshFailed(target, { code: ended?.code, exitCode: ended?.exitCode, stderr }),
    );
  } finally {
    clearTimeout(silence);
  }
}
