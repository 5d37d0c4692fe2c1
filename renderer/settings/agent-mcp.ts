import type { FoundAgent, InputOf, McpServerConfig } from '../../preload/contract.ts';
import { argvAsText, argvFrom, linesFrom } from '../ui/typed-values.ts';

type Patch = InputOf<'saveSettings'>;

/** An MCP server as its fields show it. */
export interface ServerDraft {
  key: string;
  name: string;
  /** A command or an address. */
  place: string;
  variables: string;
  header: string;
  secret: string;
}

export const isRemote = ({ place }: ServerDraft) => /^https?:\/\//i.test(place.trim());

export function draftOf(name = '', server: McpServerConfig = {}): ServerDraft {
  const variables = Object.entries(server.env ?? {}).map((pair) => pair.join('='));
  return {
    key: crypto.randomUUID(),
    name,
    place: server.url ?? argvAsText(server.argv ?? []),
    variables: variables.join('\n'),
    header: server.header ?? '',
    secret: '',
  };
}

const removalOf = (table: object = {}): Patch =>
  Object.fromEntries(Object.keys(table).map((key) => [key, null]));

function variablesFrom(typed: string): Patch {
  const pairs = linesFrom(typed).map((line) => {
    const [, name, value = ''] = /^(?:export\s+)?(\w+)\s*=\s*(.*)$/.exec(line) ?? [];
    if (!name) throw new Error('Each variable of an MCP server is a line like NAME=value.');
    return [name, value.replace(/^(["'])(.*)\1$/, '$2')];
  });
  return Object.fromEntries(pairs);
}

/** Tables merge when they are saved, so what has gone is named too. */
export function serversPatch(
  drafts: ServerDraft[],
  { settings }: Pick<FoundAgent, 'settings'>,
): Patch {
  const saved = settings.mcp_servers;
  const patch = removalOf(saved);
  for (const draft of drafts) {
    const name = draft.name.trim();
    if (patch[name]) throw new Error(`Two MCP servers are named ${name}.`);
    const before = saved?.[name];
    const place = draft.place.trim();
    const moved = URL.parse(place)?.origin !== URL.parse(before?.url ?? '')?.origin;
    patch[name] = {
      // A secret was given for one origin only.
      ...(moved && { secret_env: null }),
      ...(isRemote(draft)
        ? { url: place, header: draft.header.trim() || null, argv: null, env: null }
        : {
            argv: argvFrom(place),
            env: { ...removalOf(before?.env), ...variablesFrom(draft.variables) },
            url: null,
            header: null,
          }),
    };
  }
  return patch;
}
