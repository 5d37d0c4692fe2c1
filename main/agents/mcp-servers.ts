import type { McpServer } from '@agentclientprotocol/sdk';
import { send } from '../platform/http.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import { PROXY_VARIABLES } from '../sandbox/network/job-ports.ts';
import type { JobProcess } from '../sandbox/sandbox.ts';
import { keyHeaders } from './model-apis.ts';
import { keyFromText, mcpSecretName } from './model-keys.ts';
import type { AgentSpec } from './presets.ts';
import type { ProviderSources } from './providers.ts';
import {
  type Exchange,
  hideKey,
  JobServer,
  plainHeaders,
  readRequest,
  relay,
  sendError,
  type Service,
} from './relay.ts';

/** Marks a local server's processes, which may outlast the work. */
export const MCP_SERVER_VARIABLE = 'BOXSEAT_MCP_SERVER';
const HEADERS = /^(accept|content-type|cache-control|retry-after|last-event-id|mcp-.*)$/;
// Some agents start a server with next to no variables.
const NETWORK_VARIABLES = [...PROXY_VARIABLES, 'NO_PROXY', 'no_proxy', 'NODE_USE_ENV_PROXY'];

export interface LocalServer {
  name: string;
  argv: string[];
  env: Record<string, string>;
}

interface RemoteServer {
  name: string;
  url: string;
  header: string;
  secret?: string;
}

export interface McpServers {
  local: LocalServer[];
  remote: RemoteServer[];
}

export function mcpServersOf({ id, settings }: AgentSpec, sources: ProviderSources): McpServers {
  const servers: McpServers = { local: [], remote: [] };
  for (const [name, server] of Object.entries(settings.mcp_servers ?? {})) {
    const { argv, env = {}, url, header = 'authorization', secret_env } = server;
    if (argv) servers.local.push({ name, argv, env });
    if (!url) continue;
    const typed = sources.savedKey(mcpSecretName(id, name, url)) ?? sources.env[secret_env ?? ''];
    if (secret_env && !typed) {
      const sentence = `The MCP server ${name} takes its secret from ${secret_env}, which is not set.`;
      throw new Problem('mcp_secret_missing', sentence, {
        fix: 'Set it, or save the secret in Settings.',
      });
    }
    servers.remote.push({ name, url, header, secret: typed && keyFromText(typed) });
  }
  return servers;
}

const addressVariable = (index: number) => `BOXSEAT_MCP_URL_${index}`;

/** Gives one turn its MCP servers. A remote one is reached through here, which adds its secret. */
export class McpProxy {
  readonly services: Record<string, Service> = {};
  readonly #servers: McpServers;
  readonly #server = new JobServer();

  constructor(servers: McpServers) {
    this.#servers = servers;
    for (const [index, remote] of servers.remote.entries()) {
      this.services[addressVariable(index)] = this.#server.service((exchange) =>
        this.#forward(remote, exchange),
      );
    }
  }

  /** The list for ACP. Addresses are known only once the agent runs. */
  async listFor(job: JobProcess): Promise<McpServer[]> {
    const { local, remote } = this.#servers;
    if (local.length + remote.length === 0) return [];
    const view = await job.view([...NETWORK_VARIABLES, ...Object.keys(this.services)]);
    const variables = view?.variables ?? {};
    const network = NETWORK_VARIABLES.filter((name) => variables[name]).map((name) => [
      name,
      variables[name],
    ]);
    return [
      ...local.map(({ name, argv: [command = '', ...args], env }) => {
        const all = { ...Object.fromEntries(network), ...env, [MCP_SERVER_VARIABLE]: name };
        const pairs = Object.entries<string>(all).map(([key, value]) => ({ name: key, value }));
        return { name, command, args, env: pairs };
      }),
      ...remote.map(({ name }, index) => ({
        type: 'http' as const,
        name,
        url: `${variables[addressVariable(index)]}/mcp`,
        headers: [{ name: 'Authorization', value: `Bearer ${this.#server.placeholder}` }],
      })),
    ];
  }

  close(): Promise<void> {
    return this.#server.close();
  }

  async #forward({ name, url, header, secret }: RemoteServer, exchange: Exchange): Promise<void> {
    const { request, response, signal } = exchange;
    const { method = '' } = request;
    const refuse = (status: number, message: string) =>
      sendError(response, status, { jsonrpc: '2.0', id: null, error: { code: -32000, message } });
    if (request.url !== '/mcp' || !['POST', 'GET', 'DELETE'].includes(method)) {
      return refuse(404, 'Only the MCP endpoint is served here.');
    }
    if (!this.#server.admits(request))
      return refuse(401, 'This is not the key that the job was given.');
    const body = await readRequest(request);
    if (!body) return refuse(413, 'The request is too large.');
    const headers = { ...plainHeaders(request.headers, HEADERS), ...keyHeaders(header, secret) };
    try {
      const reply = await send(url, { method, headers, body, signal, silenceMs: 0 });
      await relay(reply, exchange, { key: secret, headers: HEADERS });
      response.end();
    } catch (error) {
      if (response.headersSent) throw error;
      refuse(502, hideKey(`The MCP server ${name} cannot be reached: ${messageOf(error)}`, secret));
    }
  }
}
