import {
  GitCompareArrows,
  House,
  Inbox,
  ListChecks,
  LockKeyhole,
  type LucideIcon,
  Network,
  Rocket,
  Settings,
  Stethoscope,
  TrendingUp,
  Wallet,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Screen } from '../../preload/contract.ts';
import { HomeScreen } from '../home/home-screen.tsx';

interface ScreenEntry {
  name: string;
  icon: LucideIcon;
  View: ComponentType;
  /** The others work even when the seat cannot open. */
  needsSeat?: boolean;
}

export const SCREENS: Record<Screen, ScreenEntry> = {
  home: { name: 'Home', icon: House, View: HomeScreen },
  offers: {
    name: 'Offers',
    icon: Inbox,
    View: lazy(() => import('../offers/offers-screen.tsx')),
    needsSeat: true,
  },
  missions: {
    name: 'Missions',
    icon: ListChecks,
    View: lazy(() => import('../missions/missions-screen.tsx')),
    needsSeat: true,
  },
  wallet: {
    name: 'Wallet',
    icon: Wallet,
    View: lazy(() => import('../wallet/wallet-screen.tsx')),
    needsSeat: true,
  },
  profit: {
    name: 'Profit',
    icon: TrendingUp,
    View: lazy(() => import('../profit/profit-screen.tsx')),
    needsSeat: true,
  },
  swarms: {
    name: 'Swarms',
    icon: Network,
    View: lazy(() => import('../swarms/swarms-screen.tsx')),
    needsSeat: true,
  },
  drift: {
    name: 'Drift',
    icon: GitCompareArrows,
    View: lazy(() => import('../drift/drift-screen.tsx')),
  },
  doctor: {
    name: 'Doctor',
    icon: Stethoscope,
    View: lazy(() => import('../doctor/doctor-screen.tsx')),
  },
  settings: {
    name: 'Settings',
    icon: Settings,
    View: lazy(() => import('../settings/settings-screen.tsx')),
  },
  setup: { name: 'Set-up', icon: Rocket, View: lazy(() => import('../setup/setup-screen.tsx')) },
};

/** Takes the place of every screen that needs the key, while the seat is locked. */
export const UNLOCK: ScreenEntry = {
  name: 'Locked',
  icon: LockKeyhole,
  View: lazy(() => import('../setup/unlock-screen.tsx')),
};

/** In the sidebar's order, which is also that of their shortcuts. */
export const MAIN_SCREENS = (Object.keys(SCREENS) as Screen[]).filter((id) => id !== 'setup');
