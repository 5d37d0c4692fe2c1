import type { Reason } from '../platform/problem.ts';
import type { Limits } from '../home/config/config.ts';
import type { Ending, LimitName } from './sandbox.ts';

const BREACHES: Record<LimitName, (amount: number) => string> = {
  memory_mb: (amount) => `used more than ${amount} MB of memory`,
  processes: (amount) => `ran more than ${amount} processes, or too many threads`,
  disk_mb: (amount) => `used more than ${amount} MB of disk`,
  output_mb: (amount) => `printed more than ${amount} MB`,
};

export function describeEnding(ending: Ending, limits: Limits): Reason<Ending['cause']> {
  const code = ending.cause;
  switch (ending.cause) {
    case 'exit':
      return { code, sentence: `It exited with status ${ending.code}.` };
    case 'stopped':
      return { code, sentence: 'It was stopped.' };
    case 'timeout':
      return { code, sentence: 'It ran out of time.' };
    case 'signal':
      return { code, sentence: `It was ended by ${ending.signal}, which Boxseat did not send.` };
    case 'launch_failed':
      return { code, sentence: ending.sentence };
    case 'limit':
      return {
        code,
        sentence: `It ${BREACHES[ending.limit](limits[ending.limit])} and was ended.`,
        fix: `If such jobs are welcome, raise ${ending.limit} under [sandbox.limits].`,
      };
  }
}
