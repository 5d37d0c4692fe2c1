import type { Duplex } from 'node:stream';
import { CONNECT_TIMEOUT_MS, type Endpoint, hostAndPort, isHostAllowed } from './rules.ts';

/** The operator's `HTTPS_PROXY`, unless `NO_PROXY` exempts this host. */
export function operatorProxyFor(
  { host, port }: Endpoint,
  env: NodeJS.ProcessEnv,
): URL | undefined {
  const address = env.https_proxy || env.HTTPS_PROXY;
  if (!address) return undefined;
  const exempt = (env.no_proxy || env.NO_PROXY || '').toLowerCase().split(/[\s,]+/);
  const withSubdomains = exempt.flatMap((entry) => {
    const domain = entry.replace(/^\*?\./, '');
    return [domain, `.${domain}`];
  });
  if (exempt.includes('*') || isHostAllowed(host, port, withSubdomains)) return undefined;
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Error("The seller's HTTPS_PROXY is not an http:// or https:// address.");
}

/** A job reads these errors, so they name neither the proxy nor its user. */
export async function tunnelThrough(proxy: URL, target: Endpoint): Promise<Duplex> {
  const { Client } = await import('undici');
  const timeouts = { connectTimeout: CONNECT_TIMEOUT_MS, headersTimeout: CONNECT_TIMEOUT_MS * 3 };
  const client = new Client(proxy.origin, timeouts);
  const user = [proxy.username, proxy.password].map(decodeURIComponent).join(':');
  const path = hostAndPort(target);
  const headers = {
    host: path,
    ...(proxy.username && {
      'proxy-authorization': `Basic ${Buffer.from(user).toString('base64')}`,
    }),
  };
  const { statusCode, socket } = await client
    .connect({ path, headers })
    .catch((cause: unknown) => {
      throw new Error("The seller's proxy does not answer.", { cause });
    })
    .finally(() => client.close());
  socket.on('error', () => {});
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`The seller's proxy answered ${statusCode}.`);
}
