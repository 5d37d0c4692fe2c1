import { count } from '../../platform/text.ts';
import { NO_AGENT } from '../agent-settings.ts';
import type { Assembly } from '../assemble.ts';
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
      id: node.sandbox.mode === 'kubernetes' ? 'cluster' : 'container engine',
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
  if (!confined) return fail(reason);
  return sandbox.whyNoStrangers() ? warn(reason) : pass(reason.sentence);
}

async function checkLimits({ sandbox, config }: Assembly): Promise<Finding> {
  const open = (await sandbox.unenforced()).flatMap((name) =>
    name === 'network' ? [] : LIMIT_NAMES[name],
  );
  if (open.length > 0 && sandbox.mode === 'kubernetes') {
    return warn({
      sentence: `A Pod shows no limit by the cluster on a job's ${open.join(', ')}. Boxseat still ends a job that passes yours, but a quick one could trouble its node first.`,
      fix: "Use nodes with cgroups, and set the kubelet's podPidsLimit, which a Pod cannot always see.",
    });
  }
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
    const ofCluster = sandbox.whyNoStrangers();
    if (ofCluster) return warn(ofCluster);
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

/** A failure is thrown, with its fix. */
async function checkContainers({ checkSandbox, config }: Assembly): Promise<Finding> {
  const description = await checkSandbox();
  const { mode, cache_mb, kubernetes } = config().sandbox;
  if (mode !== 'kubernetes' || cache_mb === 0) return pass(description);
  if (kubernetes.cache_storage_class && kubernetes.cache_volume_mb <= cache_mb)
    return pass(description);
  return warn({
    sentence: `${description} No cache outlasts its job, so every job downloads its packages again.`,
    fix: kubernetes.cache_storage_class
      ? 'Raise sandbox.cache_mb to at least cache_volume_mb.'
      : 'Set cache_storage_class under [sandbox.kubernetes].',
  });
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
