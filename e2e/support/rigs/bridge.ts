// The way into a rig's network: a Unix socket, which no network namespace hides.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { splice } from '../../../main/platform/link.ts';

async function forward(from, to) {
  const open = new Set();
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    open.add(socket.once('close', () => open.delete(socket)));
    splice(socket, connect({ ...to, noDelay: true, allowHalfOpen: true }));
  });
  await once(server.listen(from), 'listening');
  const cut = () => open.forEach((socket) => socket.destroy());
  return { port: server.address().port, cut, close: () => (server.close(), cut()) };
}

/** A port on this process's loopback that leads to the socket. `cut` breaks its connections. */
export const portTo = (path: string) => forward({ host: '127.0.0.1', port: 0 }, { path });

// As a program, inside the rig's network: from the socket to a port there, until its input ends.
if (process.argv[1] === import.meta.filename) {
  const [path, port] = process.argv.slice(2);
  await forward({ path }, { host: '127.0.0.1', port: Number(port) });
  process.stdin.resume().on('close', () => process.exit());
}
