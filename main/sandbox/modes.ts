import type { SandboxMode } from '../api/views/config.ts';

/** Its jobs have an image's programs, and may be on another computer than the seat's folders. */
export function runsInContainers(mode: SandboxMode): mode is 'docker' | 'kubernetes' {
  return mode === 'docker' || mode === 'kubernetes';
}
