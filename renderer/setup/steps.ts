import type { ComponentType } from 'react';
import type { Overview, SeatOverview } from '../../preload/contract.ts';
import { AccountSection } from '../settings/account.tsx';
import { Agents } from '../settings/agents.tsx';
import { go, refreshOverview } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import {
  BackupStep,
  LiveStep,
  MarketStep,
  SandboxStep,
  SeatStep,
  TermsStep,
} from './step-views.tsx';

export interface Step {
  id: string;
  name: string;
  title: string;
  intro: string;
  View: ComponentType;
  /** Left out when this says no. */
  needed?: (seat: SeatOverview) => boolean;
  /** The words on its button, if not "Continue". */
  action?: (overview: Overview) => string | undefined;
  /** Runs after the step's settings are saved. It throws to keep the operator on the step. */
  finish?: (overview: Overview) => unknown;
  /** What still keeps the operator on the step. It is shown until it is mended. */
  lack?: (overview: Overview) => string | undefined;
}

const hasWorkingAgent = (seat?: SeatOverview) =>
  seat?.agents.some(({ state }) => state === 'healthy');

export const STEPS: Step[] = [
  {
    id: 'seat',
    name: 'Seat',
    title: 'Your seat',
    intro: 'A seat is a key that buyers know you by, and that your earnings belong to.',
    View: SeatStep,
    action: ({ seat, failure }) => (seat || failure ? undefined : 'Create a seat'),
    async finish() {
      if (!(await ask('keyStatus')).hasSeat) await ask('createSeat');
    },
  },
  {
    id: 'market',
    name: 'Market',
    title: 'Where you sell',
    intro:
      'A new seat sells on the hosted maxplayer market. Change the relay only for another one.',
    View: MarketStep,
  },
  {
    id: 'sandbox',
    name: 'Sandbox',
    title: 'Keep strangers’ tasks in a sandbox',
    intro: 'Boxseat launches the sandbox, and checks that a job cannot read your key.',
    View: SandboxStep,
    async finish({ seat }) {
      if (seat?.sandboxMode === 'none') return;
      const { confined, reason } = await ask('testSandbox');
      if (!confined) throw new Error(`The sandbox must work first. ${reason.sentence}`);
    },
  },
  {
    id: 'agent',
    name: 'Agent',
    title: 'Choose the agent that does the work',
    intro: 'Boxseat gives it one short turn in the sandbox, to see that it works.',
    View: Agents,
    finish: ({ seat }) => hasWorkingAgent(seat) || ask('probeAgents'),
    lack: ({ seat }) =>
      hasWorkingAgent(seat)
        ? undefined
        : 'No agent works yet. Press Use beside one, and give it a model key if it needs one.',
  },
  {
    id: 'terms',
    name: 'Price and buyers',
    title: 'Your price, and who may hire you',
    intro: 'Nobody can hire you until you allow it here.',
    View: TermsStep,
  },
  {
    id: 'backup',
    name: 'Backup',
    title: 'Back up your key',
    intro: 'Your key is your money. With a backup, the balance can be restored on any computer.',
    View: BackupStep,
    action: ({ seat }) => (seat && !seat.backedUpAt ? 'Continue without a backup' : undefined),
  },
  {
    id: 'account',
    name: 'Account',
    title: 'Link your account',
    intro: 'You can do this later in Settings, but the relay lets you in only afterwards.',
    View: AccountSection,
    needed: ({ hosted }) => hosted,
  },
  {
    id: 'live',
    name: 'Go live',
    title: 'Ready to go live',
    intro: 'Your seat publishes its listing and starts to take work, for real money.',
    View: LiveStep,
    action: () => 'Go live',
    async finish() {
      await ask('goLive');
      await refreshOverview();
      go('home');
    },
  },
];
