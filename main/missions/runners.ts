import { realpathSync } from 'node:fs';
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import { writeFileDurably } from '../platform/files.ts';
import { Problem, problemFrom, reasonOf } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Home } from '../home/home.ts';
import { isTable, mergeTables, type Table } from '../home/config/tables.ts';
import { readToml } from '../home/config/toml.ts';
import { LONGEST_GATE_MS } from './receipt-rules.ts';
import type { Runner, RunnersView } from '../api/views/missions.ts';

export const PACKET_FILE = '{packet_file}';

const CAPABILITIES = ['build-runner', 'naming-runner', 'hand-runner'] as const;
const LONGEST_SECS = LONGEST_GATE_MS / 1000;
const MOST_REPAIRS = 10;
const SHELL_OPERATORS = ['&&', '||', '|'];
const WITHOUT_OPTIONAL_KEYS = Object.fromEntries(
  ['command', 'agent', 'setup', 'gate', 'env', 'copy_files', 'repairs'].map((key) => [key, null]),
);
const FIX = 'Correct it in runners.toml or in Settings.';

function badRunners(fault: string): Problem {
  return new Problem('bad_runners', `runners.toml: ${fault}.`, { fix: FIX });
}

const isText = (word: unknown): word is string => typeof word === 'string' && !word.includes('\0');

function parseRunner(table: Table, index: number): Runner {
  const id = typeof table.id === 'string' ? table.id.trim() : '';
  const name = id ? `runner "${oneLine(id, 60)}"` : `runner ${index + 1}`;
  function need(holds: unknown, field: string, rule: string): asserts holds {
    if (!holds) throw badRunners(`${name}: ${field} ${rule}`);
  }
  function words(field: string): string[] {
    const list = table[field] ?? [];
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
  function shellLine(field: string): string | undefined {
    const line = table[field] ?? '';
    need(isText(line), field, 'must be a shell line in quotes');
    return line.trim() || undefined;
  }
  function variables(): Record<string, string> | undefined {
    const { env = {} } = table;
    need(isTable(env), 'env', 'must be a table, like { CI = "1" }');
    const entries = Object.entries(env).map(([key, value]) => {
      need(/^[A-Za-z_]\w*$/.test(key), 'env', `cannot have a variable named "${oneLine(key, 60)}"`);
      const isPlain = isText(value) || typeof value === 'number' || typeof value === 'boolean';
      need(isPlain, `env.${key}`, 'must be a text in quotes');
      return [key, String(value)] as const;
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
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
  const gate = shellLine('gate');
  need(!gate || gate_command.length === 0, 'gate', 'cannot stand beside gate_command: keep one');
  const copy_files = words('copy_files').map((path) => posix.normalize(path.trim()));
  need(
    copy_files.every((path) => !/^(?:[/~]|\.\.?(?:\/|$)|\.git(?:\/|$))/.test(path)),
    'copy_files',
    'must hold paths inside the repository, like ".env"',
  );
  const { repairs } = table;
  need(
    repairs === undefined ||
      (typeof repairs === 'number' &&
        Number.isInteger(repairs) &&
        repairs >= 0 &&
        repairs <= MOST_REPAIRS),
    'repairs',
    `must be a whole number from 0 to ${MOST_REPAIRS}, with no quotes`,
  );
  const workspace_allowlist = words('workspace_allowlist');
  need(
    workspace_allowlist.every((root) => isAbsolute(root)),
    'workspace_allowlist',
    'must hold whole paths, with no ~ and none that is relative',
  );
  if (capability === 'build-runner') {
    const takesPacket = agent ?? command.some((word) => word.includes(PACKET_FILE));
    need(takesPacket, 'command', `must contain ${PACKET_FILE}`);
    need(
      gate ?? gate_command.length > 0,
      'gate_command',
      'must name the check to run, or gate must',
    );
    need(workspace_allowlist.length > 0, 'workspace_allowlist', 'must name at least one folder');
  }
  seconds('naming_timeout_secs');
  seconds('curation_timeout_secs');
  const program = agent ? { agent } : { command };
  const timeout_secs = seconds('timeout_secs');
  const [setup, env] = [shellLine('setup'), variables()];
  return {
    id,
    capability,
    ...program,
    ...(setup && { setup }),
    ...(gate && { gate }),
    gate_command,
    ...(env && { env }),
    ...(copy_files.length > 0 && { copy_files }),
    ...(repairs !== undefined && { repairs }),
    workspace_allowlist,
    timeout_secs,
  };
}

/**
 * With no shell, `["npm", "ci", "&&", "npm", "test"]` runs only its first half. The file that holds
 * such a gate is still read, so that Settings can show the runner and mend it.
 */
export function requireWholeGate({ id, gate_command: argv }: Runner): void {
  const operator = argv.find((word) => SHELL_OPERATORS.includes(word));
  if (!operator) return;
  const quoted = (word: string) =>
    /[\s'"]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : word;
  const line = JSON.stringify(argv.map(quoted).join(' '));
  const sentence = `runners.toml: runner "${oneLine(id, 60)}": gate_command runs without a shell, so nothing after its ${operator} would run.`;
  throw new Problem('bad_runners', sentence, { fix: `Write gate = ${line} in its place.` });
}

/** A runner that is still being written, checked for what its setup and gate need. */
export function checkedDraft(draft: Runner, repoDir: string): Runner {
  const notNeeded = { id: 'trial', agent: 'none', command: [], workspace_allowlist: [repoDir] };
  const runner = parseRunner({ ...draft, ...notNeeded, capability: 'build-runner' }, 0);
  requireWholeGate(runner);
  return runner;
}

/** What a green gate stands for. Evidence is out of date once this changes. */
export function contractOf({ setup, gate, gate_command }: Runner): unknown {
  return (setup ?? gate) ? { setup, gate: gate ?? gate_command } : gate_command;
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

const lastGood = new WeakMap<Home, Runner[]>();

/** While the file has a fault, a running seat goes on with the runners that it last read. */
export function viewRunners(home: Home): RunnersView {
  try {
    const runners = parseRunners(readToml(home.runnersFile));
    lastGood.set(home, runners);
    return { runners };
  } catch (error) {
    return { runners: lastGood.get(home) ?? [], problem: reasonOf(error) };
  }
}

function usableRunners(home: Home): Runner[] {
  const { runners, problem } = viewRunners(home);
  if (problem && runners.length === 0) throw problemFrom(problem);
  return runners;
}

/** Keys that we do not know are kept, in the file and in each runner that keeps its id. */
export function saveRunners(home: Home, runners: Runner[]): RunnersView {
  const file = readToml(home.runnersFile);
  // A file that does not parse may hold runners that are not shown, and saving over it would lose them.
  const before = parseRunners(file);
  const tables = (file.runner ?? []) as Table[];
  const runner = runners.map((edited) => {
    const index = before.findIndex(({ id }) => id === edited.id);
    if (!isDeepStrictEqual(before[index]?.gate_command, edited.gate_command))
      requireWholeGate(edited);
    const unknownKeys = mergeTables(tables[index] ?? {}, WITHOUT_OPTIONAL_KEYS);
    const gate_command = edited.gate_command.length > 0 ? edited.gate_command : null;
    return mergeTables(unknownKeys, { ...edited, gate_command });
  });
  const saved = parseRunners({ runner });
  writeFileDurably(home.runnersFile, stringify({ ...file, runner }));
  lastGood.set(home, saved);
  return { runners: saved };
}

export function pinnedRunner(home: Home, id: string): Runner {
  const runners = usableRunners(home);
  const runner = runners.find((pinned) => pinned.id === id.trim());
  if (!runner) {
    const known = oneLine(runners.map((pinned) => pinned.id).join(', '));
    throw new Problem('unpinned_runner', `runners.toml has no runner "${oneLine(id, 60)}".`, {
      fix: known ? `Choose one of: ${known}.` : 'Add a runner in Settings or in runners.toml.',
    });
  }
  requireWholeGate(runner);
  if (runner.capability === 'build-runner') return runner;
  throw new Problem('not_a_build_runner', `"${runner.id}" is a ${runner.capability}.`, {
    fix: 'A mission needs a build-runner.',
  });
}

/** The runner of an earlier mission as it is now, also under a new name. */
export function presentRunner(home: Home, earlier: Runner): Runner | undefined {
  const runners = usableRunners(home);
  const sameGate = runners.filter((each) =>
    isDeepStrictEqual(contractOf(each), contractOf(earlier)),
  );
  const sameWorker = ({ agent, command }: Runner) =>
    agent === earlier.agent && isDeepStrictEqual(command, earlier.command);
  const sameFolders = (each: Runner) =>
    isDeepStrictEqual(each.workspace_allowlist, earlier.workspace_allowlist);
  return (
    runners.find(({ id }) => id === earlier.id) ??
    sameGate.find((each) => sameWorker(each) && sameFolders(each)) ??
    sameGate.find(sameFolders)
  );
}

function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

export function mayWorkIn({ workspace_allowlist }: Runner, realPath: string): boolean {
  return workspace_allowlist.some((root) => {
    const below = relative(resolveLinks(root), realPath);
    return !isAbsolute(below) && below.split(sep)[0] !== '..';
  });
}

/** The workspace with its links resolved, which is the only form that is used from here on. */
export function allowedWorkspace(runner: Runner, workspace: string): string {
  const real = resolveLinks(workspace);
  if (isAbsolute(workspace) && mayWorkIn(runner, real)) return real;
  const sentence = `Runner "${runner.id}" may not work in ${oneLine(real)}.`;
  throw new Problem('workspace_not_allowed', sentence, {
    fix: "Add that folder to the runner's workspace_allowlist.",
  });
}
