import { readdirSync, readFileSync } from 'node:fs';
import { execFileSync } from '../platform/bare-process.ts';

export interface ProcessRow {
  pid: number;
  parent: number;
  session: number;
  /** Tells a process from a later one with the same pid. */
  started: number;
  threads: number;
  dead: boolean;
}

/** A view of the running processes. Each answer is empty for one that has gone meanwhile. */
export interface ProcessTable {
  pids: number[];
  row(pid: number): ProcessRow | undefined;
  environment(pid: number): string;
  command(pid: number): string;
  /** Memory that no file backs. `exact` divides shared pages among their users, and is slower. */
  memoryKb(pid: number, exact: boolean): number;
}

export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return '';
  }
}

function sumOfFields(text: string, fields: RegExp): number {
  return [...text.matchAll(fields)].reduce((sum, match) => sum + Number(match[1]), 0);
}

function linuxTable(): ProcessTable {
  return {
    pids: readdirSync('/proc').map(Number).filter(Number.isInteger),
    row(pid) {
      const stat = readProc(`${pid}/stat`);
      if (!stat) return undefined;
      // The name before this bracket is the process's own choice.
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      const threads = Number(fields[17]);
      return {
        pid,
        parent: Number(fields[1]),
        session: Number(fields[3]),
        started: Number(fields[19]),
        threads,
        dead: (fields[0] === 'Z' || fields[0] === 'X') && threads <= 1,
      };
    },
    environment: (pid) => readProc(`${pid}/environ`),
    command: (pid) => readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim(),
    memoryKb: (pid, exact) =>
      (exact &&
        sumOfFields(
          readProc(`${pid}/smaps_rollup`),
          /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm,
        )) ||
      sumOfFields(readProc(`${pid}/status`), /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm),
  };
}

const PS_COLUMNS = 'pid=,ppid=,pgid=,rss=,state=,lstart=,command=';
const PS_LINE = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w+ \w+ +\d+ [\d:]+ \d+)\s+(.*)$/gm;

/** macOS has no /proc. Its process group stands in for the session. */
export function tableFromPs(listing: string): ProcessTable {
  const lines = new Map([...listing.matchAll(PS_LINE)].map((line) => [Number(line[1]), line]));
  return {
    pids: [...lines.keys()],
    row(pid) {
      const [line, , parent, group, , state, started = ''] = lines.get(pid) ?? [];
      if (!line) return undefined;
      const relations = { parent: Number(parent), session: Number(group) };
      return {
        pid,
        ...relations,
        started: Date.parse(started),
        threads: 1,
        dead: state?.[0] === 'Z',
      };
    },
    environment: (pid) => lines.get(pid)?.[7] ?? '',
    // `ps` prints the environment after the command.
    command: (pid) => lines.get(pid)?.[7]?.replace(/ \w+=.*/, '') ?? '',
    memoryKb: (pid) => Number(lines.get(pid)?.[4] ?? 0),
  };
}

export function readProcessTable(): ProcessTable {
  if (process.platform === 'linux') return linuxTable();
  if (process.platform === 'win32') return tableFromPs('');
  const options = { encoding: 'latin1', env: { LC_ALL: 'C' }, maxBuffer: 2 ** 26 } as const;
  return tableFromPs(execFileSync('/bin/ps', ['-axEww', '-o', PS_COLUMNS], options));
}
