import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { send } from './http.ts';

test("requests name Boxseat, and all but loopback go through the operator's HTTPS_PROXY", async () => {
  const server = createServer((request, response) => response.end(request.headers['user-agent']));
  onTestFinished(() => void (server.close(), server.closeAllConnections(), vi.unstubAllEnvs()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${server.address().port}`;
  for (const name of ['https_proxy', 'NO_PROXY', 'no_proxy']) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTPS_PROXY', address);
  const tunnels = [];
  server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });

  expect(await (await send(address)).body.text()).toMatch(/^Boxseat\/\d/);
  await expect(send('https://mint.invalid/v1/info')).rejects.toThrow(/403/);
  expect(tunnels).toEqual(['mint.invalid:443']);
});
