import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Or a function, which rewrites the server's JSON answer. */
export type Fault = 'lose-request' | 'lose-reply' | { status: number; body?: unknown } | Function;

/** Stands in front of a loopback JSON server, such as a mint, and fails the calls that it is told to. */
export async function startFaultProxy(target: string) {
  let faults: { path: RegExp; fault: Fault; times: number }[] = [];
  const requests: { path: string; body: string }[] = [];

  async function relay(request, response) {
    const [path, body] = [request.url, await text(request)];
    requests.push({ path, body });
    const rule = faults.find((one) => one.times > 0 && one.path.test(path));
    if (rule) rule.times--;
    const fault = rule?.fault;
    const answer = (status, json) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    if (fault === 'lose-request') return response.destroy();
    if (typeof fault === 'object') return answer(fault.status, fault.body);
    const reply = await forward({ path, body });
    const json = await reply.json();
    if (fault === 'lose-reply') return response.destroy();
    return answer(reply.status, fault ? await fault(json) : json);
  }

  /** Also for delivering a lost request late. */
  function forward({ path, body }) {
    const post = { method: 'POST', body, headers: { 'content-type': 'application/json' } };
    return fetch(target + path, body ? post : {});
  }

  const server = createServer((request, response) => {
    relay(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    forward,
    seen: (path = /./) => requests.filter((request) => path.test(request.path)),
    fail: (path: RegExp, fault: Fault, times = 1) => void faults.push({ path, fault, times }),
    heal: () => void (faults = []),
  };
}
