export type Screen =
  | 'home'
  | 'offers'
  | 'missions'
  | 'wallet'
  | 'profit'
  | 'swarms'
  | 'drift'
  | 'doctor'
  | 'settings'
  | 'setup';

/** A place in the window. `item` is an offer, a mission, a wallet tab or a settings section. */
export interface Route {
  screen: Screen;
  item?: string;
}
