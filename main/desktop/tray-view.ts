import { count, oneLine } from '../platform/text.ts';
import type { EarningCode } from '../api/views/market.ts';
import type { Overview, SeatOverview } from '../api/views/overview.ts';

export type TrayIcon = 'paused' | 'idle' | 'working' | 'attention';

export interface TrayView {
  icon: TrayIcon;
  status: string;
  balance?: string;
  /** Absent while there is no running seat to pause. */
  paused?: boolean;
}

const ICON_OF: Record<EarningCode, TrayIcon> = {
  earning: 'idle',
  starting: 'idle',
  paused: 'paused',
  draining: 'paused',
  low_battery: 'paused',
  outside_hours: 'paused',
  usage_reserve: 'paused',
  loss_limit: 'attention',
  no_rate: 'attention',
  retired: 'paused',
  relay_down: 'attention',
  not_linked: 'attention',
  remote_down: 'attention',
  mint_down: 'attention',
  sandbox_down: 'attention',
  no_agent: 'attention',
  nobody_admitted: 'attention',
  disk_unwritable: 'attention',
  twin_seat: 'attention',
};

export function trayView({ market, state, failure, seat }: Overview): TrayView {
  const unit = market === 'practice' ? 'play sat' : 'sat';
  const balance =
    seat && seat.status.earning.code !== 'retired'
      ? `Balance: ${count(seat.balanceSats, unit)}`
      : undefined;
  if (failure) return { icon: 'attention', status: oneLine(failure.sentence, 70), balance };
  if (state === 'locked') return { icon: 'attention', status: 'Locked' };
  if (state === 'setup') return { icon: 'paused', status: 'Set-up is not finished', balance };
  if (state === 'starting' || !seat) return { icon: 'idle', status: 'Starting…', balance };

  return { ...activityOf(seat), balance, paused: seat.status.paused };
}

function activityOf({ status: { earning }, busy, walletTrouble }: SeatOverview) {
  const earningView = { icon: ICON_OF[earning.code], status: oneLine(earning.sentence, 70) };
  if (earningView.icon === 'attention') return earningView;
  if (busy > 0) {
    const doing = earning.code === 'draining' ? 'Finishing' : 'Working on';
    return { icon: 'working', status: `${doing} ${count(busy, 'job')}` } as const;
  }
  if (!walletTrouble) return earningView;
  return { icon: 'attention', status: oneLine(walletTrouble, 70) } as const;
}
