import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { Problem, problemFrom, reasonOf } from '../platform/problem.ts';
import type { ConfigPatch } from '../home/config/load.ts';
import type { CommandContext } from './context.ts';
import { contextOf, wholeNumber } from './program.ts';

interface SellerFlags {
  agent?: string[];
  agentArgv?: string[];
  rateSats?: number;
  name?: string;
  gitRemote?: string;
  claimOpenPool?: boolean;
  acceptOpenTargeted?: boolean;
  jobTimeoutSecs?: number;
  offerBackfillSecs?: number;
  skipDoctor?: boolean;
  unsafeNoSandbox?: boolean;
}

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function addSellerCommand(program: Command): void {
  const agentArgv = new Option(
    '--agent-argv <word>',
    "one word of the agent's command; repeat it for each",
  );
  program
    .command('seller')
    .description('run the seat with no window; flags override config.toml for this run')
    .option(
      '--agent <name>',
      'claude, codex, cursor or a preset of yours; repeat it for more',
      collect,
    )
    .addOption(agentArgv.argParser(collect).conflicts('agent'))
    .option('--rate-sats <sats>', 'the least that a job must pay', wholeNumber)
    .option('--name <name>', 'the name that buyers see')
    .option('--git-remote <url>', "where deliveries go (default: the relay's git host)")
    .option('--claim-open-pool', 'also claim offers that are addressed to nobody')
    .option('--no-claim-open-pool', 'leave the open pool alone')
    .option('--accept-open-targeted', 'take direct offers from buyers who are not on your list')
    .option(
      '--job-timeout-secs <seconds>',
      'end a job after this long, even before its deadline',
      wholeNumber,
    )
    .option(
      '--offer-backfill-secs <seconds>',
      'how far back to read the open pool at the start',
      wholeNumber,
    )
    .option('--non-interactive', 'never ask anything')
    .option('--skip-doctor', 'skip the start-up checks that are not fatal')
    .option('--unsafe-no-sandbox', 'serve strangers although sandbox.mode does not confine jobs')
    .action((flags: SellerFlags, command: Command) => sell(contextOf(command), flags));
}

function settingsFrom(flags: SellerFlags): ConfigPatch {
  return {
    profile: flags.name === undefined ? undefined : { name: flags.name },
    seller: {
      agents: flags.agentArgv ? [] : flags.agent,
      agent_command: flags.agentArgv,
      rate_sats: flags.rateSats,
      git_remote: flags.gitRemote,
      claim_open_pool: flags.claimOpenPool,
      accept_open_targeted: flags.acceptOpenTargeted,
      job_timeout_secs: flags.jobTimeoutSecs,
      offer_backfill_secs: flags.offerBackfillSecs,
    },
  };
}

async function sell(context: CommandContext, flags: SellerFlags): Promise<void> {
  const interrupted = context.interrupted();
  const overrides = settingsFrom(flags);
  await prepareHome(context, overrides);
  const logTo = (line: string) => void process.stderr.write(line);
  const { unsafeNoSandbox, skipDoctor } = flags;
  const options = { overrides, logTo, unsafeNoSandbox, skipDoctor };
  await context.withNode(async (node) => {
    const { npub, pubkey } = node.seat.status();
    node.log.info(`Starting the seat ${npub} (${pubkey}).`);
    await Promise.race([node.start().then(() => interrupted), interrupted]);
    node.log.info('Stopping. Jobs that are running resume at the next start.');
    if (context.json) context.print({ pubkey, stopped: true }, '');
  }, options);
}

/** Everything is checked before anything is written, so that a mistake changes nothing. */
async function prepareHome(context: CommandContext, overrides: ConfigPatch): Promise<void> {
  const { home } = context;
  const { loadConfig } = await import('../home/config/load.ts');
  const { whyNoAgentIsSet } = await import('../node/agent-settings.ts');
  loadConfig(home);
  let complaint;
  try {
    complaint = whyNoAgentIsSet(loadConfig(home, overrides).config);
  } catch (error) {
    throw new Problem('usage', asFlagNames(reasonOf(error).sentence));
  }
  if (complaint)
    throw problemFrom(overrides.seller?.agents ? { ...complaint, code: 'usage' } : complaint);
  await context.ensureSeat();
  // A first run keeps its flags, so that the doctor and the next run have something to go on.
  if (!existsSync(home.configFile))
    (await import('../home/config/save.ts')).saveConfig(home, overrides);
}

/** Each flag is named after its key. */
function asFlagNames(sentence: string): string {
  return sentence
    .replace('config.toml: ', '')
    .replace(/\b(?:seller|profile)\.(\w+)/g, (_, key: string) => `--${key.replaceAll('_', '-')}`);
}
