import { type Command, Option } from 'commander';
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
  waitForUnlock?: boolean;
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
      'claude, codex, gemini, opencode, cursor or one of yours; repeat it for more',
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
    .option('--wait-for-unlock', 'let a protected seat wait for "boxseat unlock"')
    .option('--skip-doctor', 'skip the start-up checks that are not fatal')
    .option('--unsafe-no-sandbox', 'serve strangers although sandbox.mode does not confine jobs')
    .action((flags: SellerFlags, command: Command) => sell(contextOf(command), flags));
}

function settingsFrom(flags: SellerFlags) {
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
  const { unsafeNoSandbox, skipDoctor, waitForUnlock } = flags;
  const { pubkey } = await (
    await context.localNode()
  ).runSeller({
    homeDir: context.homeDir,
    overrides: settingsFrom(flags),
    unsafeNoSandbox,
    skipDoctor,
    logTo: (line) => void process.stderr.write(line),
    async onLocked(client) {
      if (waitForUnlock) context.note('The seat is locked. It starts after "boxseat unlock".');
      else await context.unlock(client);
    },
    interrupted,
  });
  // A question about the passphrase may still be open.
  if (process.stdin.isTTY) process.stdin.destroy();
  if (context.json) context.print({ pubkey, stopped: true }, '');
}
