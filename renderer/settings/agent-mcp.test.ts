import { expect, test } from 'vitest';
import { mergeTables } from '../../main/home/config/tables.ts';
import { draftOf, serversPatch } from './agent-mcp.ts';

const mcp_servers = {
  near: { argv: ['node', '/my tools/a.js'], env: { A: '1', B: '2' } },
  far: { url: 'https://a.test/mcp', secret_env: 'A_SECRET' },
};

function savedAfter(changes) {
  const drafts = Object.entries(changes).map(([name, change]) => ({
    ...draftOf(name, mcp_servers[name]),
    ...change,
  }));
  return mergeTables(mcp_servers, serversPatch(drafts, { settings: { mcp_servers } }));
}

test('servers that are not touched are saved as they were', () => {
  expect(savedAfter({ near: {}, far: {} })).toEqual(mcp_servers);
});

test('a removed server or variable goes, and a secret does not follow to another origin', () => {
  expect(savedAfter({ near: { variables: 'export B="3"' } })).toEqual({
    near: { ...mcp_servers.near, env: { B: '3' } },
  });
  expect(savedAfter({ far: { place: 'https://b.test/mcp' } })).toEqual({
    far: { url: 'https://b.test/mcp' },
  });
});

test('two servers cannot share a name', () => {
  expect(() => savedAfter({ near: {}, far: { name: 'near' } })).toThrow(
    'Two MCP servers are named near.',
  );
});
