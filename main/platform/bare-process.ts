// Only for code that the supervisor bundles; all else uses process.ts. The supervisor's source is
// sent to each sandbox and parsed before every command, on a Node as old as 18.0. execa would make
// it ten times the size, and needs Node 18.19.
export { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
