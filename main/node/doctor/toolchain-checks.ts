import type { Checks } from '../../missions/checks/checks.ts';
import type { Toolchains } from '../../sandbox/toolchains/toolchains.ts';
import { CAPABILITIES, installAdvice } from '../../sandbox/toolchains/tools.ts';
import type { Trial } from '../../sandbox/toolchains/trials.ts';
import { type Check, type Finding, pass, warn } from './check.ts';

const ENVIRONMENTS = { 'nix-flake': 'Nix flakes', 'container-image': 'container images' };
const listed = (names: string[]) => new Intl.ListFormat('en').format(names);
const named = ({ tool, detail }: Trial) => `${tool.label} ${detail}`.trim();

/** A row for each toolchain, one for what the seat advertises, and one for declared checks. */
export async function toolchainChecks(toolchains: Toolchains, checks: Checks): Promise<Check[]> {
  await toolchains.refresh();
  const rows = (await toolchains.trials()).map((toolchain): Check => ({
    id: `toolchain ${toolchain.name}`,
    remedy: 'edit_toolchains',
    async run() {
      const { refusal } = toolchain;
      if (refusal) return warn({ sentence: refusal, fix: 'Remove it, or name another folder.' });
      return judge(await toolchain.run(), toolchains.inImage);
    },
  }));
  return [
    ...rows,
    { id: 'capabilities', run: () => checkCapabilities(toolchains), remedy: 'edit_toolchains' },
    { id: 'check environments', run: () => checkEnvironments(checks) },
  ];
}

function judge(all: Trial[], inImage: boolean): Finding {
  const trials = all.filter(({ outcome }) => !inImage || outcome !== 'missing');
  const broken = trials.filter(({ outcome }) => outcome !== 'works');
  if (broken.length > 0) {
    const faults = broken.map(
      ({ tool, detail }) => `${tool.label} does not work in the sandbox: ${detail || 'not found'}`,
    );
    const fix = inImage
      ? 'Repair it in the job image.'
      : 'Under Settings, Toolchains, add the folder that it needs, or switch it off.';
    return warn({ sentence: faults.join(' '), fix });
  }
  const built = trials.filter(({ tool }) => tool.trial).map(named);
  const started = trials.filter(({ tool }) => !tool.trial).map(named);
  const sentences = [
    built.length > 0 && `${listed(built)} built and ran a test program in the sandbox.`,
    started.length > 0 && `${listed(started)} started in the sandbox.`,
  ];
  return pass(sentences.filter(Boolean).join(' ') || 'It holds no program that the doctor tries.');
}

/** Not every seat needs every language, so one that is absent is no fault. */
async function checkCapabilities(toolchains: Toolchains): Promise<Finding> {
  const trials = await toolchains.proveCapabilities();
  const working = toolchains.capabilities();
  const lacking = CAPABILITIES.filter((capability) => !working.includes(capability));
  const advertised = `The seat advertises ${listed(working) || 'no toolchain'}.`;
  if (lacking.length === 0) return pass(advertised);
  const sentence = `${advertised} Offers that ask for ${lacking.join(' or ')} are skipped.`;
  const fix = installAdvice(lacking);
  const isBroken = trials.some(({ outcome }) => outcome === 'fails');
  return isBroken ? warn({ sentence, fix }) : pass(`${sentence} ${fix}`);
}

async function checkEnvironments(checks: Checks): Promise<Finding> {
  await checks.start();
  const sentences = Object.entries(ENVIRONMENTS).map(([kind, name]) => {
    const lack = checks.whyUnavailable(kind);
    if (!lack) return `Checks declared in ${name} can run.`;
    return `Offers with checks in ${name} are skipped: ${lack.sentence} ${lack.fix ?? ''}`.trim();
  });
  return pass(sentences.join(' '));
}
