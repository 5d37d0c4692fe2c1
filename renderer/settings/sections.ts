import type { ComponentType } from 'react';
import { CostsSection } from '../profit/costs-section.tsx';
import { AccountSection } from './account.tsx';
import { AgentsSection } from './agents.tsx';
import { AlertsSection } from './alerts.tsx';
import { ComputerSection } from './computer.tsx';
import { DependenciesSection } from './dependencies.tsx';
import { KeySection } from './key.tsx';
import { MarketSection, MoneySection } from './market.tsx';
import { RunnersSection } from './runners.tsx';
import { SandboxSection } from './sandbox.tsx';
import { BuyersSection, SellingSection } from './selling.tsx';
import { ToolchainsSection } from './toolchains.tsx';

/** `id` is what `go('settings', id)` names. */
export const SECTIONS: { id: string; name: string; View: ComponentType }[] = [
  { id: 'selling', name: 'Price and listing', View: SellingSection },
  { id: 'costs', name: 'Costs and guards', View: CostsSection },
  { id: 'buyers', name: 'Who may hire me', View: BuyersSection },
  { id: 'agents', name: 'Agents', View: AgentsSection },
  { id: 'sandbox', name: 'Sandbox and limits', View: SandboxSection },
  { id: 'toolchains', name: 'Toolchains', View: ToolchainsSection },
  { id: 'dependencies', name: 'Mirrors and caches', View: DependenciesSection },
  { id: 'money', name: 'Mints and payouts', View: MoneySection },
  { id: 'key', name: 'Key and backup', View: KeySection },
  { id: 'runners', name: 'Runners', View: RunnersSection },
  { id: 'market', name: 'Relay', View: MarketSection },
  { id: 'account', name: 'Account', View: AccountSection },
  { id: 'alerts', name: 'Alerts', View: AlertsSection },
  { id: 'computer', name: 'This computer', View: ComputerSection },
];
