import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { PlayLightning } from './lightning.ts';
import { Mint, type MintOptions } from './mint.ts';
import { mintRoutes } from './routes.ts';

export interface PracticeMint {
  url: string;
  mint: Mint;
  lightning: PlayLightning;
  close(): Promise<void>;
}

export async function startPracticeMint(
  options: MintOptions & { tls?: { key: string; cert: string } } = {},
): Promise<PracticeMint> {
  const mint = new Mint(options);
  const lightning = new PlayLightning(mint);
  const routes = mintRoutes(mint, lightning);
  const server = options.tls ? createSecureServer(options.tls, routes) : createServer(routes);
  // A wallet knows a mint by its address, so the last port is tried first.
  const port = await listen(server, mint.records.get('port') ?? 0).catch(() => listen(server, 0));
  mint.records.set('port', port);
  return {
    url: `${options.tls ? 'https' : 'http'}://127.0.0.1:${port}`,
    mint,
    lightning,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
      mint.records.close();
    },
  };
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
