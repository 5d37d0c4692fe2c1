import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { nodeRuntime } from '../../platform/app-files.ts';
import { realOrSame } from '../../platform/paths.ts';
import { isSystemPath } from '../file-collector.ts';
import { SYSTEM_PATH } from '../job-environment.ts';
import type { Toolchain } from './discover.ts';

/** What toolchains add to a job. */
export interface JobTools {
  paths: string[];
  links: [link: string, target: string][];
  installations: string[];
  hidden: string[];
  /** Every folder of PATH. Our own Node is last, for an operator who has none. */
  path: string[];
  variables: Record<string, string>;
  /** The known tools that this PATH gives, by program name. */
  programs: Record<string, string>;
}

/** Adds the folders into which pip, cargo and Go install a job's own programs. */
export function withOwnPrograms(path: string, homeDir: string): string {
  const own = ['.local', '.cargo', 'go'].map((name) => `${homeDir}/${name}/bin`);
  return [path, ...own].join(':');
}

/** The earlier toolchain wins. One that has been uninstalled since it was found is left out. */
export function jobTools(on: Toolchain[], off: Toolchain[] = []): JobTools {
  const all = <T>(pick: (toolchain: Toolchain) => Iterable<T>) => [
    ...new Set(on.flatMap((toolchain) => [...pick(toolchain)])),
  ];
  const ownNode = realOrSame(nodeRuntime());
  // The system's folders are always there, so switching off a program in one means hiding it.
  const switchedOff = off
    .flatMap(({ programs }) => Object.values(programs))
    .filter((program) => isSystemPath(program) && existsSync(program))
    .map((program) => realpathSync(program))
    .filter((program) => program !== ownNode);
  const path = [
    ...all(({ before }) => before),
    ...(process.platform === 'win32' ? [] : SYSTEM_PATH.split(':')),
    ...all(({ after }) => after),
    dirname(nodeRuntime()),
  ];
  const merged = (pick: (toolchain: Toolchain) => Record<string, string>) =>
    Object.fromEntries(on.toReversed().flatMap((toolchain) => Object.entries(pick(toolchain))));
  return {
    paths: all(({ files }) => files.paths).filter((shown) => existsSync(shown)),
    links: all(({ files }) => files.links),
    // One that is off may lie in a folder that is still shown, so its secrets stay hidden.
    installations: [...new Set([...on, ...off].flatMap(({ files }) => [...files.installations]))],
    hidden: [...all(({ hidden }) => hidden).filter((each) => existsSync(each)), ...switchedOff],
    path: [...new Set(path)],
    variables: merged(({ variables }) => variables),
    programs: merged(({ programs }) => programs),
  };
}
