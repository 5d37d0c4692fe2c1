// Times are epoch milliseconds. Names, titles and descriptions are a stranger's text.
import type { Reason } from '../../platform/problem.ts';
import type { BuyerRecord } from './market.ts';

export interface Swarm {
  /** `<buyer's key>:<slug>`. */
  id: string;
  name: string;
  about: string;
  buyer: BuyerRecord;
  isOpen: boolean;
  privateTasks: boolean;
}

export interface OpenSwarm extends Swarm {
  joined: boolean;
}

export interface SwarmJobView {
  title: string;
  starts: number;
  ends: number;
  budgetSats: number;
  running: boolean;
  /** The membership was published after it began, so the buyer sends the seat none of its tasks. */
  missed: boolean;
}

/** A swarm that the seat is in, or was. */
export interface SwarmMembership extends Swarm {
  joined: boolean;
  decision: 'pending' | 'accepted' | 'denied';
  /** Whether tasks can come and, if not, why. */
  standing: Reason;
  since: number;
  minutesPerDay: number;
  /** In the present UTC day, from each award or follow-up to its result. */
  minutesToday: number;
  note: string;
  tasks: number;
  paidSats: number;
  unpaidSats: number;
  /** Those that are running or yet to come. */
  jobs: SwarmJobView[];
}
