import { once } from 'node:events';
import type { Command } from 'commander';
import { Problem, reasonOf } from '../platform/problem.ts';
import { connectToHome, noSeat, openSocket } from '../api/socket.ts';
import { asLine } from '../api/wire.ts';
import { contextOf } from './program.ts';

/** A command that holds the home would have to wait for as long as the window stayed. */
async function socketOfRunningSeat(homeDir: string) {
  const client = await connectToHome(homeDir).catch((error: unknown) => {
    // Then the two ends compare their own versions.
    if (error instanceof Problem && error.code === 'version_mismatch') return undefined;
    throw error;
  });
  await client?.close();
  const socket = client?.node.holder === 'command' ? undefined : await openSocket(homeDir);
  if (!socket) throw noSeat(homeDir);
  return socket;
}

async function bridge(_flags: unknown, command: Command): Promise<void> {
  try {
    const socket = await socketOfRunningSeat(contextOf(command).homeDir);
    process.stdout.once('error', () => socket.destroy());
    process.stdin.pipe(socket).pipe(process.stdout);
    await once(socket, 'close');
  } catch (error) {
    process.stdout.write(asLine({ type: 'goodbye', reason: reasonOf(error) }));
    throw error;
  } finally {
    process.stdin.destroy();
  }
}

export function addBridgeCommand(program: Command): void {
  program
    .command('bridge', { hidden: true })
    .description("join standard input and output to the running seat's socket, as ssh needs")
    .action(bridge);
}
