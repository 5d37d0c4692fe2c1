import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { playInvoice } from '../../main/practice/mint/invoice.ts';

/** A Lightning address on loopback. Set `terms` or `answer` to change what it says. */
export async function startLnurlServer({ now = () => Date.now() } = {}) {
  const server = createServer((request, response) => {
    const url = new URL(request.url, origin);
    const reply = (json) => response.end(JSON.stringify(json));
    payee.requests.push(url.pathname);
    if (url.pathname === '/moved')
      return response.writeHead(302, { location: payee.endpoint }).end();
    if (url.pathname !== '/invoice') {
      const usual = { callback: `${origin}/invoice`, minSendable: 1000, maxSendable: 1e9 };
      return reply({ tag: 'payRequest', metadata: '[]', ...usual, ...payee.terms });
    }
    const pr = playInvoice({ sats: Number(url.searchParams.get('amount')) / 1000, now: now() });
    return reply({ pr, routes: [], ...payee.answer });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const origin = `http://${host}`;
  const payee = {
    address: `payee@${host}`,
    endpoint: `${origin}/.well-known/lnurlp/payee`,
    /** Redirects to the endpoint. */
    oldEndpoint: `${origin}/moved`,
    terms: {},
    answer: {},
    requests: [] as string[],
  };
  return payee;
}
