import { count } from '../../platform/text.ts';
import { NO_AGENT } from '../agent-settings.ts';
import type { Assembly } from '../assemble.ts';
import { checkEngine } from '../../sandbox/backends/container/engine.ts';
import { extraAuthorities } from '../../sandbox/network/authorities.ts';
import { namedHosts } from '../../sandbox/network/rules.ts';
import { whyNobodyCanHire } from '../../market/status.ts';
import { type Check, fail, type Finding, pass, warn } from './check.ts';

const LIMIT_NAMES = {
  memory_mb: 'memory',
  processes: 'processes',
  disk_mb: 'disk',
  output_mb: 'output',
};
const USE_A_SANDBOX = 'Set sandbox.mode to "builtin" or "docker".';

/** What a job would meet: agents, sandbox and the way its work leaves. */
export function jobChecks(node: Assembly): Check[] {
  const agents = node.agents.statuses();
  const probes = new Map(agents.map(({ id }) => [id, once(() => node.agents.probe(id))]));
  const agentChecks = [...probes].map(([id, probe]): Check => ({
    id: `agent ${id}`,
    remedy: 'edit_agents',
    provenAtStart: true,
    async run() {
      const { state, reason, model } = await probe();
      if (state !== 'healthy')
        return fail(reason ?? { sentence: 'It did not finish its test turn.' });
      return pass(`It completed a real turn in the sandbox${model ? `, with ${model}` : ''}.`);
    },
  }));
  const noAgent: Check = { id: 'agent', run: () => fail(NO_AGENT), remedy: 'edit_agents' };
  const credentials = async () => {
    const statuses = await Promise.all([...probes.values()].map((probe) => probe()));
    const exposed = statuses.find(({ credentialWarning }) => credentialWarning)?.credentialWarning;
    return exposed
      ? warn(exposed)
      : pass('No job can read a model key: the host adds it on the way out.');
  };
  return [
    {
      id: 'relay token policy',
      run: () => checkTokenPolicy(node),
      remedy: 'edit_sandbox',
      provenAtStart: true,
    },
    ...(agents.length > 0 ? agentChecks : [noAgent]),
    { id: 'credentials', run: credentials, remedy: 'edit_agents', provenAtStart: true },
    {
      id: 'containment',
      run: () => checkContainment(node),
      remedy: 'edit_sandbox',
      provenAtStart: true,
    },
    { id: 'limits', run: () => checkLimits(node), remedy: 'edit_sandbox' },
    { id: 'network rules', run: () => checkNetwork(node), remedy: 'edit_sandbox' },
    {
      id: 'container engine',
      run: () => checkContainers(node),
      remedy: 'edit_sandbox',
      provenAtStart: true,
    },
    {
      id: 'who can hire',
      run: () => checkAdmission(node),
      remedy: 'edit_admission',
      provenAtStart: true,
    },
  ];
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

async function checkTokenPolicy({ delivery }: Assembly): Promise<Finding> {
  const { status, reason } = await delivery.checkTokenPolicy();
  return status === 'pass' ? pass(reason.sentence) : fail(reason);
}

async function checkContainment({ sandbox, practiceFallback }: Assembly): Promise<Finding> {
  if (practiceFallback) {
    const sentence = `${practiceFallback.sentence} Only the scripted practice agent runs, unconfined.`;
    return fail({ ...practiceFallback, sentence });
  }
  if (sandbox.mode === 'none') {
    return warn({
      sentence: 'Jobs run without a sandbox, and can read your files and your key.',
      fix: USE_A_SANDBOX,
    });
  }
  const { confined, reason } = await sandbox.selfTest();
  return confined ? pass(reason.sentence) : fail(reason);
}

async function checkLimits({ sandbox, config }: Assembly): Promise<Finding> {
  const open = (await sandbox.unenforced()).flatMap((name) =>
    name === 'network' ? [] : LIMIT_NAMES[name],
  );
  if (open.length > 0) {
    const sentence = `In "${sandbox.mode}" mode, this computer cannot limit a job's ${open.join(', ')}.`;
    return warn({ sentence, fix: 'The built-in sandbox on Linux and "docker" mode enforce more.' });
  }
  const { memory_mb, processes, disk_mb, output_mb } = config().sandbox.limits;
  return pass(
    `A job may use ${memory_mb} MB of memory, ${processes} processes, ${disk_mb} MB of disk and ${output_mb} MB of output, until its deadline.`,
  );
}

async function checkNetwork({
  sandbox,
  config,
  home,
  env = process.env,
}: Assembly): Promise<Finding> {
  if ((await sandbox.unenforced()).includes('network')) {
    const sentence = `In "${sandbox.mode}" mode, Boxseat cannot keep a job from this computer's services or your LAN.`;
    return warn({ sentence, fix: USE_A_SANDBOX });
  }
  const { fault } = extraAuthorities({ config, home, env });
  if (fault) return warn(fault);
  const hosts = config().sandbox.allowed_hosts;
  const named = namedHosts(config().sandbox);
  const rule = hosts
    ? `Jobs reach only the model and ${count(hosts.length, 'listed host')}`
    : 'Jobs reach the public internet, and never this computer, the LAN or link-local addresses';
  return pass(named.length > 0 ? `${rule}, apart from ${named.join(', ')}.` : `${rule}.`);
}

async function checkContainers({ config, env = process.env }: Assembly): Promise<Finding> {
  if (config().sandbox.mode !== 'docker') return pass('Jobs do not run in containers.');
  const { ok, reason } = await checkEngine(config().sandbox, env);
  return ok ? pass(reason.sentence) : fail(reason);
}

function checkAdmission({ seat, config }: Assembly): Finding {
  const { listing } = seat.status();
  const closed = whyNobodyCanHire(listing);
  if (closed) return warn(closed);
  const routes = [
    count(config().seller.accept_offers_only_from.length, 'named buyer'),
    ...(listing.admitsTargeted === 'open' ? ['anyone who addresses the seat'] : []),
    ...(listing.admitsPool ? ['anyone in the open pool'] : []),
  ];
  return pass(`It can be hired by ${new Intl.ListFormat('en').format(routes)}.`);
}
