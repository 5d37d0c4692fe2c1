import { helperScript, nodeRuntime } from '../platform/app-files.ts';

/** `stepMs` slows each step down, so that a person can watch the work arrive. */
export function scriptedAgentArgv(stepMs = 0): string[] {
  const argv = [nodeRuntime(), helperScript('scripted-agent')];
  return stepMs > 0 ? [...argv, String(stepMs)] : argv;
}
