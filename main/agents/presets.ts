import { basename } from 'node:path';
import type { AgentConfig } from '../api/views/agent-config.ts';
import type { Config } from '../api/views/config.ts';
import { claude } from './presets/claude.ts';
import { codex } from './presets/codex.ts';
import { cursor } from './presets/cursor.ts';
import { gemini } from './presets/gemini.ts';
import { opencode } from './presets/opencode.ts';
import type { Preset } from './presets/preset.ts';

export const PRESETS = new Map(
  [claude, codex, cursor, gemini, opencode].map((preset) => [preset.id, preset]),
);

export interface AgentSpec {
  id: string;
  /** Absent for a bare `agent_command`. */
  name?: string;
  /** Empty for a name that nothing defines. */
  argv: string[];
  preset?: Preset;
  settings: AgentConfig;
}

const BARE_COMMAND_ID = 'custom';

/** In order of preference. */
export function listedAgentIds({ seller }: Config): string[] {
  if (seller.agents.length > 0) return [...new Set(seller.agents)];
  return seller.agent_command.length > 0 ? [BARE_COMMAND_ID] : [];
}

export function agentSpec(id: string, config: Config): AgentSpec {
  const bare = id === BARE_COMMAND_ID && !config.seller.agents.includes(id);
  const settings = (Object.hasOwn(config.agents, id) && config.agents[id]) || {};
  const named = PRESETS.get(settings.preset ?? id);
  const argv = bare ? config.seller.agent_command : (settings.argv ?? named?.argv ?? []);
  const preset = named ?? presetRunBy(argv);
  return { id, name: bare ? undefined : id, argv, preset, settings };
}

/** Recognises an adapter by its program or package name, as in `npx <package>@<version>`. */
function presetRunBy(argv: string[]): Preset | undefined {
  const words = argv.map((word) => word.replace(/(?<=.)@[^/]*$/, ''));
  return [...PRESETS.values()].find(({ argv: [program, ...args], adapter }) => {
    const at = words.findIndex((word) => basename(word) === program || word === adapter?.name);
    // `my-agent --model gemini` is not Gemini CLI.
    return at !== -1 && args.every((arg) => words.includes(arg, at));
  });
}
