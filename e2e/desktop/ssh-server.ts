import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../support/needs.ts';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

function childrenOf(pid: number): number[] {
  try {
    const listed = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8');
    return listed.split(' ').filter(Boolean).map(Number);
  } catch {
    return [];
  }
}

const withDescendants = (pid: number): number[] => [
  pid,
  ...childrenOf(pid).flatMap(withDescendants),
];

/**
 * OpenSSH's own server on loopback, with keys and settings that are all in `dir`. A login gets
 * `loginEnv` and nothing of the real account's files.
 */
export async function startSshServer(dir: string, loginEnv: { HOME: string; PATH: string }) {
  mkdirSync(join(dir, 'bin'), { recursive: true });
  const file = (name: string) => join(dir, name);
  const write = (name: string, lines: string[]) =>
    writeFileSync(file(name), `${lines.join('\n')}\n`, { mode: 0o700 });
  const publicKey = (name: string) => readFileSync(file(`${name}.pub`), 'utf8').trim();
  for (const name of ['host', 'user', 'other'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(name)]);
  const port = await freePort();

  write('sshd_config', [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${file('host')}`,
    `AuthorizedKeysFile ${file('authorized_keys')}`,
    'AuthenticationMethods publickey',
    'PidFile none',
    'StrictModes no',
    'PermitUserRC no',
    `SetEnv HOME=${loginEnv.HOME} PATH=${loginEnv.PATH}`,
  ]);
  write('ssh_config', [
    `IdentityFile ${file('user')}`,
    'IdentitiesOnly yes',
    `UserKnownHostsFile ${file('known_hosts')}`,
    'GlobalKnownHostsFile /dev/null',
  ]);
  // ssh finds its settings by the account and not by $HOME, so they are named here.
  write('bin/ssh', ['#!/bin/sh', `exec ${findProgram('ssh')} -F ${file('ssh_config')} "$@"`]);

  const sshd = [findProgram('sshd'), '-D', '-e', '-f', file('sshd_config')];
  // As root it wants /run/sshd, which it gets in a mount namespace of its own.
  const ownRun = 'mount -t tmpfs -o mode=755 none /run && mkdir /run/sshd && exec "$@"';
  const [program, ...args] =
    process.getuid() === 0 ? ['unshare', '--mount', 'sh', '-c', ownRun, 'sh', ...sshd] : sshd;
  let server: ChildProcess | undefined;
  let log = '';

  const ssh = {
    host: `${userInfo().username}@127.0.0.1:${port}`,
    /** Put first on the PATH of the ssh's user. */
    bin: file('bin'),
    log: () => log,
    knowHostKey: (name: 'host' | 'other') =>
      write('known_hosts', [`[127.0.0.1]:${port} ${publicKey(name)}`]),
    allowLogin: () => write('authorized_keys', [publicKey('user')]),

    async start() {
      server = spawn(program, args, {
        env: { PATH: process.env.PATH },
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      await new Promise((listening, failed) => {
        server.stderr.on('data', (chunk) => {
          log += chunk;
          if (String(chunk).includes('Server listening')) listening(true);
        });
        server.on('exit', () => failed(new Error(`sshd ended: ${log}`)));
      });
    },

    /** Ends its open logins too, as a reboot does. */
    async stop() {
      if (!server || server.exitCode !== null || server.signalCode) return;
      const ended = once(server, 'exit');
      for (const pid of withDescendants(server.pid)) {
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It ended with its parent.
        }
      }
      await ended;
    },
    [Symbol.asyncDispose]: () => ssh.stop(),
  };
  await ssh.start();
  return ssh;
}
