import { join } from 'node:path';
import { explain } from '../../platform/problem.ts';
import { type Home, homeAt } from '../../home/home.ts';
import { type HostedMarket, isHostedRelay } from '../../home/config/hosted-market.ts';
import { BACKED_UP_AT, mintsMissingFromBackup } from '../../home/archive/last-backup.ts';
import type { NodeOptions, SellerNode } from '../node.ts';
import { workLeft } from '../move/work-left.ts';
import type { Lane } from '../../protocol/job.ts';
import { MoveRun } from './move-run.ts';
import type { Market, SeatOverview } from '../../api/views/overview.ts';
import type { Balance } from '../../api/views/wallet.ts';

/** As much of the practice market as the app uses. */
export interface Practice {
  nodeOptions: { practice: { agentArgv: string[] } };
  /** What is left out comes from the sample task. Gives the offer's id. */
  postTask(task: {
    task?: string;
    sats?: number;
    lane?: Lane;
    contribution?: boolean;
  }): Promise<string>;
  /** Asks for a session's next turn or, with no text, closes it. */
  reply(offerId: string, text?: string): Promise<void>;
  hasTraded(): boolean;
  close(): Promise<void>;
}

export interface Markets {
  /** Only the window has a practice market. */
  startPractice?: (home: Home) => Promise<Practice>;
  hosted?: HostedMarket;
}

export interface OpenSeat {
  node: SellerNode;
  move: MoveRun;
  practice?: Practice;
}

/** Play money has a home of its own, so that it never mixes with real. */
export function homeOf(market: Market, liveHome: Home): Home {
  return market === 'live' ? liveHome : homeAt(join(liveHome.dir, 'practice'));
}

interface Opening {
  market: Market;
  home: Home;
  /** Asked for once the practice market has written its config.toml. */
  nodeOptions: () => NodeOptions;
  /** Hears of what the store does not record. */
  changed: () => void;
}

export async function openSeat(
  { market, home, nodeOptions, changed }: Opening,
  markets: Markets,
): Promise<OpenSeat> {
  const { openNode } = await import('../node.ts');
  const practice = market === 'practice' ? await markets.startPractice?.(home) : undefined;
  try {
    const node = await openNode({
      ...nodeOptions(),
      hosted: markets.hosted,
      ...practice?.nodeOptions,
    });
    const move = new MoveRun(node, changed);
    return { node, move, practice };
  } catch (error) {
    await practice?.close();
    throw error;
  }
}

export async function closeSeat({ node, move, practice }: OpenSeat): Promise<void> {
  try {
    await move.interrupt();
    await node.stop();
  } finally {
    await practice?.close();
  }
}

function troubleOf(balance: Balance): string | undefined {
  if (balance.halted) return 'Spending has stopped at a mint';
  if (balance.feeInDoubtSats) return 'A platform fee waits for your decision';
  if (balance.sweepTrouble) return 'The automatic withdrawal failed';
  if (balance.heldSats > 0) return 'A held payment waits for your decision';
  return balance.feeTrouble && 'The platform fee could not be paid';
}

export function describeSeat({ node, move, practice }: OpenSeat, warnings: string[]): SeatOverview {
  const { seller, relay_url } = node.config();
  const status = node.seat.status();
  const balance = node.wallet.balance();
  const missionCounts = node.missions.list({ limit: 1 }).counts;
  const local = node.missions.list({ kind: 'local', phases: ['executing', 'gate'], limit: 1 });
  const scriptedArgv = practice?.nodeOptions.practice.agentArgv;
  return {
    status,
    balanceSats: balance.totalSats,
    walletTrouble: troubleOf(balance),
    deliveryPath: node.deliveryPath,
    sandboxMode: node.sandbox.mode,
    agents: node.agents.statuses(),
    scripted: seller.agents.length === 0 && seller.agent_command.join() === scriptedArgv?.join(),
    hosted: isHostedRelay(relay_url, node.hosted),
    missionCounts,
    busy: status.runningJobs + local.total,
    unfinished: workLeft(node),
    backedUpAt: node.store.fact<number>(BACKED_UP_AT),
    mintsNotBackedUp: practice ? [] : mintsMissingFromBackup(node.store, node.config()),
    move: move.view,
    warnings: [...warnings, ...(node.practiceFallback ? [explain(node.practiceFallback)] : [])],
  };
}
