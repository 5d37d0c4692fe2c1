import { create } from 'zustand';
import type { Overview, Route, Screen } from '../../preload/contract.ts';
import { ask, bridge, reasonOf } from './bridge.ts';
import { observe } from './queries.ts';
import { complain } from './toasts.ts';

interface AppState {
  route: Route;
  /** Absent only until the first answer. */
  overview?: Overview;
}

/** A window that a notification or the tray opens is told its place in its address. */
function requestedRoute(): Route | undefined {
  const [screen, item] = location.hash.slice(1).split('/');
  return screen ? { screen: screen as Screen, item: item || undefined } : undefined;
}

export const useApp = create<AppState>(() => ({ route: requestedRoute() ?? { screen: 'home' } }));

export function go(screen: Screen, item?: string): void {
  useApp.setState({ route: { screen, item } });
}

export const useItem = () => useApp(({ route }) => route.item);
export const useSeat = () => useApp(({ overview }) => overview?.seat);
/** The seat has moved to another computer, and its money with it. */
export const useRetired = () =>
  useApp(
    ({ overview }) =>
      overview?.seat?.status.earning.code === 'retired' ||
      overview?.seat?.move?.phase === 'retired',
  );
export const usePractising = () => useApp(({ overview }) => overview?.market === 'practice');

export const refreshOverview = observe(
  'overview',
  ['overview'],
  () => ask('overview'),
  ({ data: overview, error }) => {
    // A lost connection has a screen of its own.
    if (error && ['not_connected', 'disconnected'].includes(reasonOf(error).code)) return;
    if (error) return complain(reasonOf(error));
    const known = useApp.getState().overview;
    if (!overview || overview === known) return;
    useApp.setState({ overview });
    const resumesSetup = !known && overview.market === 'live' && !overview.joined;
    if (resumesSetup && !requestedRoute()) go('setup');
  },
);

bridge.onSignal((signal) => {
  if (signal.type === 'go') useApp.setState({ route: signal.route });
});
