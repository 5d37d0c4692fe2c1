// A runner as the texts of its dialog, and back.
import type { Runner } from '../../preload/contract.ts';
import { argvAsText, argvFrom, linesFrom, requireWhole } from '../ui/typed-values.ts';

const SHELL_OPERATORS = ['&&', '||', '|'];

/** An argv that holds `&&` was meant as a shell line, and becomes one. */
export function gateLineOf({ gate, gate_command }: Runner): string {
  const isBare = (word: string) => SHELL_OPERATORS.includes(word) || /^[\w@%+=:,./-]+$/.test(word);
  const quoted = (word: string) => (isBare(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
  return gate ?? gate_command.map(quoted).join(' ');
}

export function textsOf(runner: Runner | undefined) {
  const variables = Object.entries(runner?.env ?? {});
  return {
    id: runner?.id ?? '',
    agent: runner?.agent ?? '',
    command: argvAsText(runner?.command ?? []),
    setup: runner?.setup ?? '',
    gate: runner ? gateLineOf(runner) : '',
    folders: runner?.workspace_allowlist.join('\n') ?? '',
    env: variables.map(([name, value]) => `${name}=${value}`).join('\n'),
    copyFiles: runner?.copy_files?.join('\n') ?? '',
    repairs: String(runner?.repairs ?? 2),
    timeout: String(runner?.timeout_secs ?? 1800),
  };
}

export type RunnerTexts = ReturnType<typeof textsOf>;

/** Takes lines as they stand in a `.env` file or a shell script. */
function variablesFrom(typed: string): Record<string, string> {
  const lines = linesFrom(typed).filter((line) => !line.startsWith('#'));
  const entries = lines.map((line, index) => {
    const [, name, value = ''] = /^(?:export +)?([A-Za-z_]\w*) *= *(.*)$/.exec(line) ?? [];
    if (!name) throw new Error(`Variable ${index + 1} must be written as NAME=value.`);
    return [name, value.replace(/^(["'])(.*)\1$/, '$2')];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}

/** What was not edited keeps its form, so that earlier evidence stays good. */
export function runnerFrom(typed: RunnerTexts, before: Runner | undefined): Runner {
  const untouched = (name: keyof RunnerTexts) => before && typed[name] === textsOf(before)[name];
  const argv = before?.gate_command ?? [];
  const keepsArgv =
    untouched('gate') && argv.length > 0 && !argv.some((word) => SHELL_OPERATORS.includes(word));
  return {
    id: typed.id.trim(),
    capability: before?.capability ?? 'build-runner',
    ...(typed.agent ? { agent: typed.agent } : { command: argvFrom(typed.command) }),
    setup: typed.setup.trim() || undefined,
    ...(keepsArgv
      ? { gate_command: argv }
      : { gate: typed.gate.trim() || undefined, gate_command: [] }),
    env: untouched('env') ? before?.env : variablesFrom(typed.env),
    copy_files: linesFrom(typed.copyFiles),
    repairs: requireWhole(typed.repairs, 'The number of repairs'),
    workspace_allowlist: linesFrom(typed.folders),
    timeout_secs: requireWhole(typed.timeout, 'The time limit'),
  };
}
