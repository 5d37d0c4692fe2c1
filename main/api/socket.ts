// The socket lives inside the home, which no confined job can see, in a folder that only its owner
// can enter. Some sandboxes forbid reading a file but not connecting to it, and a Windows pipe is in
// no folder, so a client must also send a secret that it reads from that folder.
import { randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { explainDiskError } from '../platform/files.ts';
import { messageOf, Problem, reasonOf } from '../platform/problem.ts';
import type { Client } from './client.ts';
import { connectOver } from './stream-client.ts';

/** macOS allows 103 bytes and Linux 107. A longer path is cut short without an error. */
const LONGEST_SOCKET_PATH = 100;
const GREETING_MS = 30_000;
const NOBODY_LISTENS = ['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET'];

const folderOf = (homeDir: string) => join(homeDir, 'api');
const secretFileOf = (homeDir: string) => join(folderOf(homeDir), 'secret');
/** On Windows this is a file that holds the name of a pipe, which is new at each start. */
export const socketFileOf = (homeDir: string) => join(folderOf(homeDir), 'socket');

/** A long path is reached through a short link, which is needed only to bind or to connect. */
async function withAddress<T>(homeDir: string, act: (address: string) => Promise<T>): Promise<T> {
  const file = socketFileOf(homeDir);
  if (process.platform === 'win32') return act(readFileSync(file, 'utf8'));
  if (Buffer.byteLength(file) <= LONGEST_SOCKET_PATH) return act(file);
  const short = mkdtempSync('/tmp/boxseat-');
  try {
    symlinkSync(folderOf(homeDir), join(short, 'api'));
    return await act(socketFileOf(short));
  } finally {
    rmSync(short, { recursive: true });
  }
}

/** Passes the socket on, with the rest of its input unread, once its first line is the secret. */
function admit(socket: Socket, secret: Buffer, onSocket: (socket: Socket) => void): void {
  const timer = setTimeout(() => socket.destroy(), GREETING_MS).unref();
  socket.unref().on('error', () => {});
  socket.on('readable', function check() {
    const given = socket.read(secret.length) as Buffer | null;
    if (!given) return;
    socket.off('readable', check);
    clearTimeout(timer);
    if (given.length === secret.length && timingSafeEqual(given, secret)) onSocket(socket.ref());
    else socket.destroy();
  });
}

/** The caller holds the home, so a socket that is there is a dead one. Gives the way to stop. */
export async function listenOnHome(homeDir: string, onSocket: (socket: Socket) => void) {
  const file = socketFileOf(homeDir);
  const secret = Buffer.from(`${randomBytes(32).toString('hex')}\n`);
  const server = createServer((socket) => admit(socket, secret, onSocket));
  try {
    mkdirSync(folderOf(homeDir), { recursive: true, mode: 0o700 });
    chmodSync(folderOf(homeDir), 0o700);
    rmSync(file, { force: true });
    writeFileSync(secretFileOf(homeDir), secret, { mode: 0o600 });
    if (process.platform === 'win32') writeFileSync(file, `\\\\.\\pipe\\boxseat-${randomUUID()}`);
    await withAddress(homeDir, (address) => once(server.listen(address), 'listening'));
  } catch (error) {
    throw explainDiskError(error, file);
  }
  // A connection that cannot be accepted fails for its client alone.
  server.on('error', () => {});
  return () => {
    server.close();
    rmSync(file, { force: true });
  };
}

/** Undefined when nothing serves the home. */
export async function openSocket(homeDir: string): Promise<Socket | undefined> {
  try {
    return await withAddress(homeDir, async (address) => {
      const secret = readFileSync(secretFileOf(homeDir));
      const socket = connect(address);
      await once(socket, 'connect');
      // Whoever reads from it hears of its end.
      socket.on('error', () => {}).write(secret);
      return socket;
    });
  } catch (error) {
    if (NOBODY_LISTENS.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new Problem('no_access', `Cannot reach the seat in ${homeDir}: ${messageOf(error)}.`, {
      fix: 'Only the account that runs a seat can operate it.',
    });
  }
}

/** Only connects, and never opens the home. Undefined when nothing serves it. */
export async function connectToHome(homeDir: string): Promise<Client | undefined> {
  const socket = await openSocket(homeDir);
  if (!socket) return undefined;
  const silent = new Problem('no_answer', `The Boxseat that holds ${homeDir} does not answer.`, {
    fix: 'It may be suspended. Resume it, or end it.',
  });
  const timer = setTimeout(() => socket.destroy(silent), GREETING_MS);
  try {
    return await connectOver({ input: socket, output: socket });
  } catch (error) {
    // Its holder was just leaving.
    if (['disconnected', 'stopped'].includes(reasonOf(error).code)) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export function noSeat(homeDir: string): Problem {
  return new Problem('no_seat', `No seat is running on ${homeDir}.`, {
    fix: 'Start it with "boxseat seller", or open the app.',
  });
}
