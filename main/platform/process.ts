// Every program that Boxseat starts is started through here.
import { execa, execaSync } from 'execa';

export type { Options as ProcessOptions, ResultPromise as RunningProcess } from 'execa';

// A child gets only the variables that its caller names: the operator's may hold keys.
const DEFAULTS = { extendEnv: false, env: {}, windowsHide: true } as const;

/** Takes execa's arguments. The result can be awaited, and is also the running process. */
export const runProgram = execa(DEFAULTS);
export const runProgramSync = execaSync(DEFAULTS);
