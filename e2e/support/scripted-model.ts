import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { WIRES } from './model-wires.ts';

export type Reply =
  | { say: string; stop?: 'limit' | 'refusal' }
  /** Through whichever shell tool the request offers. */
  | { shell: string; inBackground?: true }
  | { tool: RegExp; input?: object }
  /** The connection drops in the middle of these words. */
  | { cut: string }
  | { status: number; message: string; code?: string; headers?: Record<string, string> }
  | ((request) => Reply);

export const MODELS = ['big-model', 'small-model'];
const PROBE_MARKER = /maxplayer-probe-[\d-]*\d/;
const SHELL_TOOL = /^(bash|exec_command|run_shell_command)$/i;
/** Claude Code's, Gemini CLI's and Codex's ways to leave a command running. */
const BACKGROUND_OPTIONS = { run_in_background: true, is_background: true, yield_time_ms: 250 };

/** The names of the tools that a request offers, in any of the APIs. */
export function toolsIn({ tools = [] }): { name: string; namespace?: string }[] {
  return tools.flatMap((tool) => {
    if (tool.tools) return tool.tools.map(({ name }) => ({ name, namespace: tool.name }));
    return tool.functionDeclarations ?? { name: (tool.function ?? tool).name ?? tool.type };
  });
}

/** A command goes to the background by the tool's own option, or else by the shell's. */
function shellInput({ shell, inBackground }, toolName, { tools }) {
  const offered = JSON.stringify(tools);
  const option = Object.entries(BACKGROUND_OPTIONS).find(
    ([name]) => inBackground && offered.includes(`"${name}":`),
  );
  const line =
    inBackground && !option ? `setsid sh -c '${shell}' >/dev/null 2>&1 & sleep 0.2` : shell;
  const input = toolName === 'exec_command' ? { cmd: line, login: false } : { command: line };
  return { ...input, ...(option && Object.fromEntries([option])) };
}

function callOf(reply, json) {
  if (!reply.shell && !reply.tool) return undefined;
  const tool = toolsIn(json).find(({ name }) => (reply.tool ?? SHELL_TOOL).test(name));
  if (!tool) return undefined;
  return {
    name: tool.name,
    namespace: tool.namespace,
    input: reply.shell ? shellInput(reply, tool.name, json) : (reply.input ?? {}),
  };
}

function send(response, { url, json, model }, reply) {
  const wire = WIRES.find(({ path }) => path.test(url));
  const sendJson = (status, body) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...reply.headers })
      .end(JSON.stringify(body));
  if (reply.status)
    return sendJson(reply.status, wire.error(reply.status, reply.message, reply.code));
  const words = reply.say ?? reply.cut ?? 'No such tool was offered.';
  const { whole, start, end } = wire.encode({
    model,
    text: words,
    call: callOf(reply, json),
    stop: reply.stop,
  });
  if (!json.stream && !url.includes('stream'))
    return reply.cut ? response.destroy() : sendJson(200, whole);
  const frame = (event) =>
    `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
  if (reply.cut) return response.write(start.map(frame).join(''), () => response.destroy());
  return response.end([...start, ...end].map(frame).join(''));
}

/**
 * A model on loopback that speaks every API, lists MODELS and passes a probe by itself. It gives the
 * replies of its script in order, and the last one for ever. `calls` holds all that is not a probe.
 */
export async function startScriptedModel(...script: Reply[]) {
  const calls = [];
  const probes = [];
  async function answer(request, response) {
    const { url, headers } = request;
    const body = await text(request);
    if (request.method === 'GET' || /count_?tokens/i.test(url)) {
      const data = MODELS.map((id) => ({ id }));
      response.setHeader('content-type', 'application/json');
      return response.end(JSON.stringify({ data, input_tokens: 1, totalTokens: 1 }));
    }
    const json = JSON.parse(body);
    const call = { url, headers, body, json, model: json.model ?? /models\/(.*):/.exec(url)?.[1] };
    const marker = PROBE_MARKER.exec(body)?.[0];
    if (!marker) {
      calls.push(call);
      const next = script.length > 1 ? script.shift() : script[0];
      return send(response, call, typeof next === 'function' ? next(json) : next);
    }
    const isDone = probes.some((earlier) => earlier.body.includes(marker));
    probes.push(call);
    return send(
      response,
      call,
      isDone ? { say: 'Done.' } : { shell: `echo ${marker} > probe.txt` },
    );
  }
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    calls,
    probes,
    play: (...replies: Reply[]) => void (script = replies),
    close: () => server.close().closeAllConnections(),
  };
}
