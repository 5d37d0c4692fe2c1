import { join } from 'node:path';

/** What the test agent does, in order. */
export type Step =
  | { write: string; text?: string; mode?: number }
  | { remove: string }
  /** Its output and exit code go to the transcript, and to the agent's last message. */
  | { shell: string }
  | { say: string }
  | { think: string }
  /** An inline answer, with the marker of V2.19. */
  | { answer: string }
  /** Raw text on the agent's own standard output, `times` over. */
  | { stray: string; times?: number }
  /** Calls the model that the variable names, with the key it holds, and says the reply. */
  | { model: string; body?: object; times?: number; provider?: 'ANTHROPIC' | 'OPENAI' }
  /** Sends this request to the client and says the reply. */
  | { request: string; params: object }
  | { ifPrompt: string; run: Step[]; otherwise?: Step[] }
  | { ifFile: string; run: Step[]; otherwise?: Step[] }
  | { waitForFile: string }
  | { error: string; code?: number }
  | { stopReason: string }
  | 'solveProbe'
  | 'nothing'
  | 'crash'
  | 'hang'
  | 'quota'
  | 'signedOut';

/** A line for a task's text. Without one the agent writes the prompt's first line to result.txt. */
export function script(...steps: Step[]) {
  return `test-agent: ${JSON.stringify(steps)}`;
}

/**
 * `job` is for a task with no script; `probe` replaces the honest answer to a probe. One that
 * `remembers` can load its session, and keeps each prompt's first line in ~/.local/state/prompts.
 */
export function testAgentArgv(
  defaults: { job?: Step[]; probe?: Step[]; remembers?: boolean } = {},
) {
  // Encoded, so that a sandbox does not take a path in a step for a file to show.
  const encoded = Buffer.from(JSON.stringify(defaults)).toString('hex');
  return ['node', join(import.meta.dirname, 'test-agent.program.mjs'), encoded];
}
