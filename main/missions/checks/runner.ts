import { Problem, type Reason, reasonOf } from '../../platform/problem.ts';
import { retry } from '../../platform/retry.ts';
import { oneLine } from '../../platform/text.ts';
import { systemNetwork } from '../../sandbox/network/rules.ts';
import type {
  BaseFiles,
  CheckContext,
  ProvisionFailure,
} from '../../sandbox/environments/types.ts';
import type { Checks, EnvKind } from './checks.ts';
import { findContainers, imageEnvironment } from '../../sandbox/environments/container.ts';
import type { Environment, Parts } from '../../sandbox/environments/environment.ts';
import { flakeEnvironment } from '../../sandbox/environments/nix.ts';
import { findNix } from '../../sandbox/environments/nix-store.ts';
import { type PinnedChecks, readPinnedChecks } from './pinned.ts';
import { createSuite, MOST_ATTEMPTS } from './suite.ts';

const FINDERS = { 'nix-flake': findNix, 'container-image': findContainers };
const KINDS = Object.keys(FINDERS) as EnvKind[];
const OWN_CLASSES: string[] = [
  'env_unresolvable',
  'digest_mismatch',
  'provision_command_failed',
] satisfies ProvisionFailure[];
const REEXAMINE_AFTER_MS = 60_000;
const NOT_EXAMINED = 'This computer has not yet been examined for it.';

type Defaulted = 'env' | 'network';

export function createChecks(
  options: Omit<Parts, Defaulted> & Partial<Pick<Parts, Defaulted>>,
): Checks {
  const parts = {
    ...options,
    env: options.env ?? process.env,
    network: options.network ?? systemNetwork,
  };
  const { clock } = parts;
  const lacking = new Map<string, Reason>(
    KINDS.map((kind) => [kind, { code: 'backend_unavailable', sentence: NOT_EXAMINED }]),
  );
  const examinedAt = new Map<string, number>();
  const asked = Promise.withResolvers<void>();
  const refresh = (kind: EnvKind) => examine<unknown>(kind, FINDERS[kind](parts)).catch(() => {});

  /** Whatever is learned of a backend, at the start or by a job, is what admission then uses. */
  async function examine<Found>(kind: EnvKind, finding: Promise<Found>): Promise<Found> {
    examinedAt.set(kind, clock.now());
    try {
      const found = await finding;
      lacking.delete(kind);
      return found;
    } catch (error) {
      lacking.set(kind, reasonOf(classified(error)));
      throw error;
    }
  }

  async function resolve({ env, envRef }: PinnedChecks): Promise<Environment> {
    return env.kind === 'nix-flake'
      ? flakeEnvironment(await examine(env.kind, findNix(parts)), { ...env, envRef }, parts)
      : imageEnvironment(await examine(env.kind, findContainers(parts)), env.image, parts);
  }

  async function provision(
    missionId: string,
    pinned: PinnedChecks,
    base: BaseFiles,
    context: CheckContext,
  ) {
    const { deadline, signal, onOutput } = context;
    let environment: Environment | undefined;
    const attempt = async () => {
      onOutput(Buffer.from(`provision: ${pinned.envRef}\n`));
      environment ??= await resolve(pinned);
      await environment.provision(base, context);
      return environment;
    };
    const shouldRetry = (_error: unknown, failures: number) =>
      failures < MOST_ATTEMPTS && clock.now() < deadline;
    try {
      return await retry(attempt, { clock, signal, shouldRetry });
    } catch (error) {
      await environment?.close();
      signal.throwIfAborted();
      const problem = classified(error);
      parts.log.warn(`The checks of ${missionId} have no environment (${problem.code}).`);
      throw problem;
    }
  }

  return {
    async start(due = Promise.resolve()) {
      await Promise.race([due, asked.promise]);
      await Promise.all(KINDS.map(refresh));
    },
    environments: () => KINDS.filter((kind) => !lacking.has(kind)),
    whyUnavailable(kind) {
      const known = KINDS.find((each) => each === kind);
      if (!known) {
        const sentence = `Boxseat knows no check environment named ${oneLine(kind, 40)}.`;
        return { code: 'backend_unavailable', sentence };
      }
      asked.resolve();
      // An engine may have been started since, and then serves the next offer.
      const isStale = clock.now() - (examinedAt.get(known) ?? Infinity) > REEXAMINE_AFTER_MS;
      if (isStale && lacking.has(known)) void refresh(known);
      return lacking.get(known);
    },
    async open(missionId, base, context) {
      const pinned = await readPinnedChecks(base);
      return (
        pinned && createSuite(pinned, await provision(missionId, pinned, base, context), parts)
      );
    },
  };
}

/** Whatever else goes wrong while provisioning is this computer's trouble. */
function classified(error: unknown): Problem {
  if (error instanceof Problem && OWN_CLASSES.includes(error.code)) return error;
  const { sentence, fix } = reasonOf(error);
  return new Problem('backend_unavailable', sentence, { fix, cause: error });
}
