import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopbackUrl } from '../../platform/addresses.ts';

/** The operator's HTTPS_PROXY, unless NO_PROXY names the relay. */
export function proxyAgentFor(relayUrl: string): HttpsProxyAgent<string> | undefined {
  const proxy = !isLoopbackUrl(relayUrl) && getProxyForUrl(relayUrl.replace(/^ws/, 'http'));
  return proxy ? new HttpsProxyAgent(proxy) : undefined;
}
