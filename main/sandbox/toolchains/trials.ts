import { text } from 'node:stream/consumers';
import { removeFolder } from '../../platform/folders.ts';
import { oneLine } from '../../platform/text.ts';
import { describeEnding } from '../endings.ts';
import type { Sandbox, SandboxContext } from '../sandbox.ts';
import { scratchDir } from '../scratch-dir.ts';
import type { JobTools } from './job-tools.ts';
import type { Tool } from './tools.ts';

const TIME_LIMIT_MS = 180_000;
const NOT_FOUND = 'not-on-path';

export interface Trial {
  tool: Tool;
  outcome: 'works' | 'fails' | 'missing';
  /** The version of one that works, or the last words of one that fails. */
  detail: string;
}

export interface TrialOptions {
  /** In place of the operator's toolchains. */
  jobTools?: JobTools;
  signal?: AbortSignal;
  /** `version` builds nothing, and `build` asks for the version only of what cannot build. */
  only?: 'version' | 'build';
}

export const versionArgs = (tool: Tool) => tool.versionArgs ?? ['--version'];

export function versionIn(output: string): string {
  const lines = output.split('\n').filter((line) => !/^(Picked up|warn)/i.test(line));
  return /\d+(\.\d+)+|(?<=javac )\d+/.exec(lines.join('\n'))?.[0] ?? '';
}

function scriptFor(tool: Tool, marker: string, only: TrialOptions['only']): string {
  const { program, trial } = tool;
  const steps = [
    (only !== 'build' || !trial) && [program, ...versionArgs(tool)].join(' '),
    only !== 'version' && trial && `mkdir ${program} && cd ${program} && ${trial}`,
  ].filter(Boolean);
  return `if command -v ${program} >/dev/null; then (${steps.join(' && ')}) 2>&1; echo "${marker} $?"
    else echo "${marker} ${NOT_FOUND}"; fi`;
}

/** Builds and runs a tiny program with each tool, in one box with no network and a job's own variables. */
export async function tryTools(
  tools: Tool[],
  sandbox: Pick<Sandbox, 'mode' | 'open'>,
  { home, config }: Pick<SandboxContext, 'home' | 'config'>,
  { jobTools, signal, only }: TrialOptions = {},
): Promise<Trial[]> {
  const marker = `end-of-trial-${crypto.randomUUID()}`;
  // A container gets no host folder, since its engine may be on another computer.
  const hostDir = ['docker', 'kubernetes'].includes(sandbox.mode)
    ? undefined
    : await scratchDir(home);
  try {
    const box = await sandbox.open({ id: `trial-${crypto.randomUUID()}`, hostDir });
    try {
      const job = await box.spawn({
        argv: ['sh', '-c', tools.map((tool) => scriptFor(tool, marker, only)).join('\n')],
        tools: jobTools,
        network: 'none',
        timeoutMs: TIME_LIMIT_MS,
        signal,
      });
      job.stdin.end();
      job.stderr.resume();
      const [output, ending] = await Promise.all([text(job.stdout), job.ended]);
      const pieces = output.split(new RegExp(`${marker} (\\S+)\n`));
      return tools.map((tool, index): Trial => {
        const [said = '', status] = pieces.slice(index * 2);
        if (status === NOT_FOUND) return { tool, outcome: 'missing', detail: '' };
        const built = only === 'version' || !tool.trial || /^42$/m.test(said);
        if (status === '0' && built) return { tool, outcome: 'works', detail: versionIn(said) };
        const cutShort = describeEnding(ending, config().sandbox.limits).sentence;
        return { tool, outcome: 'fails', detail: status ? oneLine(said.slice(-300)) : cutShort };
      });
    } finally {
      await box.close();
    }
  } finally {
    if (hostDir) await removeFolder(hostDir);
  }
}
