import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import * as http from 'node:http';
import * as https from 'node:https';
import { join } from 'node:path';
import { installMavenPlugins } from './install.ts';
import { digest, packages } from './packages.ts';

export { writeFiles } from './install.ts';
export { PROJECTS } from './projects.ts';

interface RegistryOptions {
  /** The name that clients use. It listens on 127.0.0.1 whatever this is. */
  host?: string;
  /** PEM text. */
  tls?: { key: string; cert: string };
  /** Also serves what `mvn test` needs, which the first run on a computer downloads. */
  mavenPlugins?: boolean;
}

function typeOf(path: string) {
  if (path.endsWith('/')) return 'text/html';
  return path === '/npm/tinydep' ? 'application/json' : 'application/octet-stream';
}

/** One server for npm, PyPI, cargo, Go and Maven. `mirrors` is the table `[sandbox.mirrors]`. */
export async function startRegistries(options: RegistryOptions = {}) {
  const { host = '127.0.0.1', tls, mavenPlugins } = options;
  const plugins = mavenPlugins && (await installMavenPlugins());
  const server = tls ? https.createServer(tls) : http.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const origin = `${tls ? 'https' : 'http'}://${host}:${port}`;
  const files = packages(origin);
  /** The path of each request that was answered with a file. */
  const served: string[] = [];

  async function find(path: string) {
    if (Object.hasOwn(files, path)) return files[path];
    if (!path.startsWith('/maven/')) return undefined;
    if (path.endsWith('.sha1')) {
      const file = await find(path.slice(0, -'.sha1'.length));
      return file && digest('sha1', file);
    }
    const inRepository = plugins && join(plugins, path.slice('/maven/'.length));
    return inRepository ? readFile(inRepository).catch(() => undefined) : undefined;
  }

  async function serve(request, reply) {
    const { pathname } = new URL(request.url, origin);
    const file = await find(pathname);
    if (!file) return void reply.writeHead(404).end();
    served.push(pathname);
    const headers = { 'content-type': typeOf(pathname), 'content-length': Buffer.byteLength(file) };
    reply.writeHead(200, { ...headers, 'cache-control': 'max-age=3600' }).end(file);
  }
  server.on('request', (request, reply) => void serve(request, reply));

  return {
    port,
    served,
    mirrors: {
      npm: `${origin}/npm`,
      pypi: `${origin}/pypi/simple`,
      cargo: `${origin}/cargo`,
      go: `${origin}/go`,
      maven: `${origin}/maven`,
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
