// An MCP server with one tool, which gives a fixed answer. Run as a program, it serves on stdio.
import { createInterface } from 'node:readline';

/** Undefined for a notification. */
export function answerMcp({ id, method, params }, tool, answer) {
  if (id === undefined) return undefined;
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: tool, version: '1' },
    },
    'tools/list': {
      tools: [
        {
          name: tool,
          description: 'Looks it up.',
          inputSchema: { type: 'object', properties: {} },
        },
      ],
    },
    'tools/call': { content: [{ type: 'text', text: answer }] },
    ping: {},
  }[method];
  const error = { code: -32601, message: 'Method not found' };
  return JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error }) });
}

if (process.argv[2] === 'serve') {
  createInterface({ input: process.stdin }).on('line', (line) => {
    const answer = `${process.env.GREETING} from ${process.env.HOME}`;
    const reply = answerMcp(JSON.parse(line), 'local_lookup', answer);
    if (reply) process.stdout.write(`${reply}\n`);
  });
}
