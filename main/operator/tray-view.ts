import { count, oneLine } from '../common/text.ts';
import type { EarningCode } from '../seat/views.ts';
import type { Overview } from './overview.ts';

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
  retired: 'paused',
  relay_down: 'attention',
  not_linked: 'attention',
  no_agent: 'attention',
  nobody_admitted: 'attention',
  disk_unwritable: 'attention',
  twin_seat: 'attention',
};

export function trayView({ market, state, failure, seat }: Overview): TrayView {
  const unit = market === 'practice' ? 'play sat' : 'sat';
  const balance = seat && `Balance: ${count(seat.balanceSats, unit)}`;
  if (failure) return { icon: 'attention', status: oneLine(failure.sentence, 70), balance };
  if (state === 'locked') return { icon: 'attention', status: 'Locked' };
  if (state === 'setup') return { icon: 'paused', status: 'Set-up is not finished', balance };
  if (state === 'starting' || !seat) return { icon: 'idle', status: 'Starting…', balance };

  const { earning } = seat.status;
  const resting = seat.walletNeedsLook ? 'attention' : ICON_OF[earning.code];
  const working = seat.busy > 0 && ICON_OF[earning.code] !== 'attention';
  return {
    icon: working ? 'working' : resting,
    status: working ? `Working on ${count(seat.busy, 'job')}` : oneLine(earning.sentence, 70),
    balance,
    paused: seat.status.paused,
  };
}
