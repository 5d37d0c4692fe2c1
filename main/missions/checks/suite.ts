import { sleep } from '../../platform/clock.ts';
import { reasonOf } from '../../platform/problem.ts';
import { backoffMs } from '../../platform/retry.ts';
import { oneLine } from '../../platform/text.ts';
import { writeAttestation } from '../../protocol/attestation.ts';
import type { Limits } from '../../home/config/config.ts';
import { describeEnding } from '../../sandbox/endings.ts';
import type { CheckContext } from '../../sandbox/environments/types.ts';
import type { CheckedTree, CheckOutcome, CheckSuite } from './checks.ts';
import {
  type Environment,
  type Parts,
  type Stage,
  type StepResult,
  succeeded,
} from '../../sandbox/environments/environment.ts';
import type { PinnedChecks } from './pinned.ts';

export const MOST_ATTEMPTS = 3;

export function createSuite(
  pinned: PinnedChecks,
  environment: Environment,
  { clock, config }: Parts,
): CheckSuite {
  const { env, prepare, commands } = pinned;

  async function runSteps(
    stage: Stage,
    { tree, jobHash }: CheckedTree,
    { deadline, signal, onOutput }: CheckContext,
  ): Promise<CheckOutcome> {
    // §9.1: one timeout covers the whole run.
    const runEnds = Math.min(clock.now() + pinned.timeoutSecs * 1000, deadline);
    const steps = [
      ...prepare.map((argv) => ({ argv, posture: 'provision' as const })),
      ...commands.map((argv) => ({ argv, posture: 'checks' as const })),
    ];
    for (const { argv, posture } of steps) {
      const heading = posture === 'checks' ? 'check' : 'prepare';
      onOutput(Buffer.from(`${heading}: ${JSON.stringify(argv)}\n`));
      const timeoutMs = runEnds - clock.now();
      const result = await stage.run({ argv, posture, timeoutMs, signal }, onOutput);
      if (!succeeded(result)) return judge(argv, result, config().sandbox.limits);
    }
    const attestation = writeAttestation({
      jobHash,
      rawTree: tree,
      declaration: pinned.digest,
      envKind: env.kind,
      envRef: pinned.envRef,
      net: stage.net,
      checks: commands,
    });
    return { verdict: 'pass', attestation };
  }

  async function attempt(tree: CheckedTree, context: CheckContext): Promise<CheckOutcome> {
    try {
      const stage = await environment.stage(tree, context);
      try {
        return stage.fault
          ? { verdict: 'fail', ...stage.fault }
          : await runSteps(stage, tree, context);
      } finally {
        await stage.close();
      }
    } catch (error) {
      return { verdict: 'indeterminate', reason: reasonOf(error) };
    }
  }

  return {
    kind: env.kind,
    prepare,
    commands,
    async run(tree, context) {
      const { deadline, signal, onOutput } = context;
      for (let attempts = 1; ; attempts++) {
        signal.throwIfAborted();
        const outcome = await attempt(tree, context);
        signal.throwIfAborted();
        if (outcome.verdict !== 'indeterminate') return outcome;
        onOutput(Buffer.from(`indeterminate: ${outcome.reason.sentence}\n`));
        const pause = backoffMs(attempts);
        if (attempts === MOST_ATTEMPTS || clock.now() + pause >= deadline) return outcome;
        await sleep(clock, pause, signal);
      }
    },
    close: () => environment.close(),
  };
}

/** §9.3: only an ordinary exit says anything about the tree. */
function judge(argv: string[], { ending, tail }: StepResult, limits: Limits): CheckOutcome {
  const { sentence: cause, fix } = describeEnding(ending, limits);
  const sentence = `\`${oneLine(argv.join(' '), 120)}\` did not pass. ${cause}`;
  if (ending.cause !== 'exit') {
    return { verdict: 'indeterminate', reason: { code: `check_${ending.cause}`, sentence, fix } };
  }
  const reason = { code: 'checks_failed', sentence };
  return { verdict: 'fail', reason, argv, exitCode: ending.code, outputTail: tail };
}
