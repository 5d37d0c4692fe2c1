import { FlaskConical, Radio, Rocket } from 'lucide-react';
import logo from '../../resources/icons/icon.svg';
import type { Screen } from '../../preload/contract.ts';
import { go, useApp } from '../state/app.ts';
import { useSeats } from '../state/seats.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogButton } from '../ui/dialog.tsx';
import { MAIN_SCREENS, SCREENS } from './screens.ts';
import { SeatSwitch } from './seat-dialogs.tsx';
import { switchMarket } from './switch-market.ts';

const MODIFIER = navigator.userAgent.includes('Mac') ? 'Meta' : 'Control';

function Item({ screen, place }: { screen: Screen; place?: number }) {
  const current = useApp(({ route }) => route.screen === screen);
  const { name, icon: Icon } = SCREENS[screen];
  return (
    <button
      type="button"
      className="nav-item"
      aria-current={current ? 'page' : undefined}
      aria-keyshortcuts={place ? `${MODIFIER}+${place}` : undefined}
      onClick={() => go(screen)}
    >
      <Icon /> {name}
    </button>
  );
}

function MarketSwitch() {
  const market = useApp(({ overview }) => overview?.market);
  const joined = useApp(({ overview }) => overview?.joined);
  const heldByWindow = useSeats((seats) => seats?.connected?.inProcess);
  if (!market || !heldByWindow) return null;
  if (market === 'practice') {
    return (
      <Button icon={joined ? Radio : Rocket} onClick={() => switchMarket('live')}>
        {joined ? 'Switch to live' : 'Set up to sell'}
      </Button>
    );
  }
  if (!joined) {
    return (
      <Button icon={FlaskConical} onClick={() => switchMarket('practice')}>
        Back to practice
      </Button>
    );
  }
  return (
    <DialogButton
      icon={FlaskConical}
      dialog={(onClose) => (
        <Dialog
          title="Switch to practice?"
          submit="Stop selling and practise"
          onSubmit={() => switchMarket('practice')}
          onClose={onClose}
        >
          <p>
            Your live seat leaves the market until you switch back. Its money stays where it is, and
            payments that arrive meanwhile are collected then.
          </p>
        </Dialog>
      )}
    >
      Switch to practice
    </DialogButton>
  );
}

export function Sidebar() {
  const inSetup = useApp(({ overview }) => overview?.market === 'live' && !overview.joined);
  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="brand">
        <img src={logo} alt="" /> Boxseat
      </div>
      <SeatSwitch />
      {inSetup && <Item screen="setup" />}
      {MAIN_SCREENS.map((screen, index) => (
        <Item key={screen} screen={screen} place={index + 1} />
      ))}
      <div className="grow" />
      <MarketSwitch />
    </nav>
  );
}
