import { existsSync } from 'node:fs';
import { explain, Problem, reasonOf } from '../../platform/problem.ts';
import type { Redact } from '../../platform/redact.ts';
import { oneLine } from '../../platform/text.ts';
import type { Config } from '../../home/config/config.ts';
import type { Home } from '../../home/home.ts';
import { loadConfig } from '../../home/config/load.ts';
import type { DeliveryPath } from '../../git/workspace.ts';
import type { Assembly } from '../assemble.ts';
import { type Keys, plainKeys, redactorFor } from '../../home/keys.ts';
import { withScratchNode } from '../scratch-node.ts';
import { generateSecretKey } from '../../protocol/events.ts';
import { noCipher } from '../../home/store/cipher.ts';
import { type Check, fail } from './check.ts';
import { homeChecks } from './home-checks.ts';
import { jobChecks } from './job-checks.ts';
import { keyChecks } from './key-checks.ts';
import { marketChecks } from './market-checks.ts';
import { toolchainChecks } from './toolchain-checks.ts';
import type { CheckResult, DoctorOptions, DoctorReport } from './report.ts';

// An agent's turn is the slowest check, and has a shorter deadline of its own.
const CHECK_TIMEOUT_MS = 5 * 60_000;

/** A home with no open node. `unlock` gives its keys, where they are not in a plain file. */
interface ClosedHome {
  home: Home;
  unlock?: () => Promise<Keys>;
}

/** Runs every check afresh and at once. The report holds no secret and no path of this computer. */
export async function runDoctor(
  target: Assembly | ClosedHome,
  options: DoctorOptions = {},
): Promise<DoctorReport> {
  if ('seat' in target) {
    const checks = [...allChecks(target, options), ...(await toolchainRows(target))];
    return report(checks, target, options);
  }
  const { home, unlock = async () => plainKeys(home) } = target;
  const keys = await unlock().catch((error: unknown) => ({
    id: 'key',
    run: () => fail(reasonOf(error)),
  }));
  const keyFailure = 'run' in keys ? [keys] : [];
  const config = readableConfig(home);
  if (!config) {
    const reason = {
      code: 'bad_config',
      sentence: 'It cannot be resolved until config.toml is mended.',
    };
    const redact = redactorFor(home);
    return report(
      [...keyFailure, ...homeChecks(home)],
      { deliveryPath: { path: 'host', reason }, redact },
      options,
    );
  }
  // The sandbox and the agents can be tested without the seat's key; the market cannot.
  const usable = 'run' in keys ? { secretKey: generateSecretKey(), cipher: noCipher } : keys;
  return withScratchNode({ home, keys: usable, config }, async (scratchNode) => {
    const checks =
      'run' in keys
        ? [keys, ...homeChecks(home), ...jobChecks(scratchNode)]
        : allChecks(scratchNode, options);
    return report([...checks, ...(await toolchainRows(scratchNode))], scratchNode, options);
  });
}

/** The checks that the start did not already prove. None of them is fatal, so they are logged. */
export async function logStartChecks(node: Assembly, signal: AbortSignal): Promise<void> {
  const checks = allChecks(node, {}).filter(({ provenAtStart }) => !provenAtStart);
  for (const check of checks) {
    const { id, status, detail, fix } = await runCheck(check, node.redact);
    if (signal.aborted) return;
    if (status !== 'pass')
      node.log.warn(`Doctor, ${id}: ${explain({ code: id, sentence: detail, fix })}`);
  }
}

function allChecks(node: Assembly, options: DoctorOptions): Check[] {
  // With no config.toml the operator has joined no market, so nothing outside is contacted.
  const market = existsSync(node.home.configFile) ? marketChecks(node, options) : [];
  return [...keyChecks(node), ...homeChecks(node.home), ...market, ...jobChecks(node)];
}

/** These build programs, which is too slow for every start. */
const toolchainRows = ({ sandbox, checks }: Assembly) =>
  toolchainChecks(sandbox.toolchains, checks);

function readableConfig(home: Home): Config | undefined {
  try {
    return loadConfig(home).config;
  } catch {
    // The config check reports it.
    return undefined;
  }
}

async function report(
  checks: Check[],
  { deliveryPath, redact }: { deliveryPath: DeliveryPath; redact: Redact },
  { onPlan, onResult }: DoctorOptions,
): Promise<DoctorReport> {
  onPlan?.(checks.map(({ id }) => redact(id)));
  const results = checks.map(async (check) => {
    const result = await runCheck(check, redact);
    onResult?.(result);
    return result;
  });
  return {
    delivery_path: { path: deliveryPath.path, reason: redact(deliveryPath.reason.sentence) },
    checks: await Promise.all(results),
  };
}

export async function runCheck(check: Check, redact: Redact): Promise<CheckResult> {
  const timeUp = Promise.withResolvers<never>();
  const giveUp = () => timeUp.reject(new Problem('timeout', 'This check did not finish.'));
  const timer = setTimeout(giveUp, CHECK_TIMEOUT_MS).unref();
  const { status, detail, fix } = await Promise.race([(async () => check.run())(), timeUp.promise])
    .catch((error: unknown) => fail(reasonOf(error)))
    .finally(() => clearTimeout(timer));
  const clean = (text: string) => oneLine(redact(text), 1000);
  const remedy = status === 'pass' ? undefined : check.remedy;
  return {
    id: redact(check.id),
    status,
    detail: clean(detail),
    fix: clean(fix),
    ...(remedy && { remedy }),
  };
}
