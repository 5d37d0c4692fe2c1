import './shell.css';
import { Suspense, useEffect } from 'react';
import { go, useApp } from '../state/app.ts';
import { useDisconnected } from '../state/seats.ts';
import { Page } from '../ui/layout.tsx';
import { Loading } from '../ui/status.tsx';
import { Banners } from './banners.tsx';
import { ErrorBoundary } from './error-boundary.tsx';
import { MissionRail } from './mission-rail.tsx';
import { NoSeat } from './no-seat.tsx';
import { NotConnected } from './not-connected.tsx';
import { Questions } from './questions.tsx';
import { MAIN_SCREENS, SCREENS, UNLOCK } from './screens.ts';
import { Sidebar } from './sidebar.tsx';
import { StatusBar } from './status-bar.tsx';
import { Toaster } from './toaster.tsx';

function onShortcut(event: KeyboardEvent) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  if (document.querySelector('[role=dialog]')) return;
  if (event.key === 'f') document.querySelector<HTMLElement>('[type=search]')?.focus();
  // By position, since many keyboards need Shift for their digits.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  const screen = event.key === ',' ? 'settings' : MAIN_SCREENS[Number(digit) - 1];
  if (!screen) return;
  event.preventDefault();
  go(screen);
  document.querySelector('main')?.focus();
}

export function Shell() {
  const screen = useApp(({ route }) => route.screen);
  const market = useApp(({ overview }) => overview?.market);
  const hasSeat = useApp(({ overview }) => overview?.seat !== undefined);
  const disconnected = useDisconnected();
  const locked = useApp(({ overview }) => overview?.state === 'locked');
  const { name, View, needsSeat } =
    locked && screen !== 'drift' && screen !== 'doctor' ? UNLOCK : SCREENS[screen];

  useEffect(() => {
    document.addEventListener('keydown', onShortcut);
    return () => document.removeEventListener('keydown', onShortcut);
  }, []);

  return (
    <div className="shell">
      <Sidebar />
      <main tabIndex={-1}>
        {disconnected && <NotConnected />}
        <div className="connected-only" hidden={disconnected}>
          <ErrorBoundary quiet>
            <Banners />
          </ErrorBoundary>
          {/* The key drops what one market showed before the other is shown. */}
          <ErrorBoundary key={`${screen} ${market}`}>
            <Suspense fallback={<Loading />}>
              {needsSeat && !hasSeat ? (
                <Page title={name}>
                  <NoSeat />
                </Page>
              ) : (
                <View />
              )}
            </Suspense>
          </ErrorBoundary>
        </div>
      </main>
      {!locked && !disconnected && screen !== 'missions' && screen !== 'setup' && (
        <ErrorBoundary quiet>
          <MissionRail />
        </ErrorBoundary>
      )}
      <ErrorBoundary quiet>
        <StatusBar />
      </ErrorBoundary>
      <Questions />
      <Toaster />
    </div>
  );
}
