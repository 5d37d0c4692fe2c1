import { realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { stringify } from 'smol-toml';
import { writeFileDurably } from '../platform/files.ts';
import { Problem, reasonOf } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Home } from '../home/home.ts';
import { isTable, mergeTables, type Table } from '../home/config/tables.ts';
import { readToml } from '../home/config/toml.ts';
import { LONGEST_GATE_MS } from './receipt-rules.ts';
import type { Runner, RunnersView } from './views.ts';

export const PACKET_FILE = '{packet_file}';

const CAPABILITIES = ['build-runner', 'naming-runner', 'hand-runner'] as const;
const LONGEST_SECS = LONGEST_GATE_MS / 1000;
const FIX = 'Correct it in runners.toml or in Settings.';

function badRunners(fault: string): Problem {
  return new Problem('bad_runners', `runners.toml: ${fault}.`, { fix: FIX });
}

function parseRunner(table: Table, index: number): Runner {
  const id = typeof table.id === 'string' ? table.id.trim() : '';
  const name = id ? `runner "${oneLine(id, 60)}"` : `runner ${index + 1}`;
  function need(holds: unknown, field: string, rule: string): asserts holds {
    if (!holds) throw badRunners(`${name}: ${field} ${rule}`);
  }
  function words(field: string): string[] {
    const list = table[field] ?? [];
    const isText = (word: unknown): word is string =>
      typeof word === 'string' && !word.includes('\0');
    need(
      Array.isArray(list) && list.every(isText),
      field,
      'must be a list of texts, like ["a", "b"]',
    );
    need(list[0]?.trim() !== '', field, 'must not begin with an empty text');
    return list;
  }
  function seconds(field: string): number {
    const value = table[field] ?? 1800;
    const isWhole = typeof value === 'number' && Number.isInteger(value);
    const rule = `must be a whole number from 1 to ${LONGEST_SECS}, with no quotes`;
    need(isWhole && value > 0 && value <= LONGEST_SECS, field, rule);
    return value;
  }

  need(id, 'id', 'must be a name in quotes');
  const capability = CAPABILITIES.find((known) => known === table.capability);
  need(capability, 'capability', `must be one of ${CAPABILITIES.join(', ')}`);
  const agent = typeof table.agent === 'string' ? table.agent.trim().toLowerCase() : undefined;
  need(agent || table.agent === undefined, 'agent', "must be an agent's name in quotes");
  const command = words('command');
  need(agent || command.length > 0, 'command', 'is missing: give a command or an agent');
  need(!agent || command.length === 0, 'command', 'cannot stand beside agent: keep one of them');
  const gate_command = words('gate_command');
  const workspace_allowlist = words('workspace_allowlist');
  need(
    workspace_allowlist.every((root) => isAbsolute(root)),
    'workspace_allowlist',
    'must hold whole paths, with no ~ and none that is relative',
  );
  if (capability === 'build-runner') {
    const takesPacket = agent ?? command.some((word) => word.includes(PACKET_FILE));
    need(takesPacket, 'command', `must contain ${PACKET_FILE}`);
    need(gate_command.length > 0, 'gate_command', 'must name the check to run');
    need(workspace_allowlist.length > 0, 'workspace_allowlist', 'must name at least one folder');
  }
  seconds('naming_timeout_secs');
  seconds('curation_timeout_secs');
  const program = agent ? { agent } : { command };
  const timeout_secs = seconds('timeout_secs');
  return { id, capability, ...program, gate_command, workspace_allowlist, timeout_secs };
}

export function parseRunners(file: Table): Runner[] {
  if (file.runner === undefined && file.runners !== undefined) {
    throw badRunners('each runner begins with [[runner]], not [[runners]]');
  }
  const tables = file.runner ?? [];
  if (!Array.isArray(tables) || !tables.every(isTable)) {
    throw badRunners('each runner begins with [[runner]], in double brackets');
  }
  const runners = tables.map(parseRunner);
  const seen = new Set<string>();
  for (const { id } of runners) {
    if (seen.has(id)) throw badRunners(`runner "${oneLine(id, 60)}": id is used twice`);
    seen.add(id);
  }
  return runners;
}

export function viewRunners(home: Home): RunnersView {
  try {
    return { runners: parseRunners(readToml(home.runnersFile)) };
  } catch (error) {
    return { runners: [], problem: reasonOf(error) };
  }
}

/** Keys that we do not know are kept, in the file and in each runner that keeps its id. */
export function saveRunners(home: Home, runners: Runner[]): RunnersView {
  const file = readToml(home.runnersFile);
  // A file that does not parse is shown as no runners, so saving over it would lose them.
  const before = parseRunners(file).map(({ id }) => id);
  const tables = (file.runner ?? []) as Table[];
  const runner = runners.map((edited) => {
    const { command = null, agent = null } = edited;
    return mergeTables(tables[before.indexOf(edited.id)] ?? {}, { ...edited, command, agent });
  });
  const saved = parseRunners({ runner });
  writeFileDurably(home.runnersFile, stringify({ ...file, runner }));
  return { runners: saved };
}

export function pinnedRunner(home: Home, id: string): Runner {
  const runners = parseRunners(readToml(home.runnersFile));
  const runner = runners.find((pinned) => pinned.id === id.trim());
  if (!runner) {
    const known = oneLine(runners.map((pinned) => pinned.id).join(', '));
    throw new Problem('unpinned_runner', `runners.toml has no runner "${oneLine(id, 60)}".`, {
      fix: known ? `Choose one of: ${known}.` : 'Add a runner in Settings or in runners.toml.',
    });
  }
  if (runner.capability === 'build-runner') return runner;
  throw new Problem('not_a_build_runner', `"${runner.id}" is a ${runner.capability}.`, {
    fix: 'A mission needs a build-runner.',
  });
}

function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

/** The workspace with its links resolved, which is the only form that is used from here on. */
export function allowedWorkspace(runner: Runner, workspace: string): string {
  const real = resolveLinks(workspace);
  const holds = (root: string) => {
    const below = relative(resolveLinks(root), real);
    return !isAbsolute(below) && below.split(sep)[0] !== '..';
  };
  if (isAbsolute(workspace) && runner.workspace_allowlist.some(holds)) return real;
  const sentence = `Runner "${runner.id}" may not work in ${oneLine(real)}.`;
  throw new Problem('workspace_not_allowed', sentence, {
    fix: "Add that folder to the runner's workspace_allowlist.",
  });
}
