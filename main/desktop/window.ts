import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { BrowserWindow, nativeTheme, type Rectangle, type WebFrameMain } from 'electron';
import { SIGNAL_CHANNEL } from '../../preload/channels.ts';
import type { Signal } from '../../preload/contract.ts';
import type { Route } from './route.ts';
import { APP_ORIGIN, isAppUrl } from './app-protocol.ts';
import { iconFile } from './icons.ts';

const LONGEST_LOAD_MS = 3000;
const FIRST_DRAW_MS = 200;

/** The app's one window. Closing it destroys it and frees its memory; the seat sells on. */
export class AppWindow {
  readonly #preload: string;
  #seatId: string;
  #window: BrowserWindow | undefined;
  #bounds: Partial<Rectangle> = { width: 1280, height: 800 };

  constructor(preload: string, seatId: string) {
    this.#preload = preload;
    this.#seatId = seatId;
  }

  /** Undefined while it is closed. */
  get current(): BrowserWindow | undefined {
    return this.#window;
  }

  show(route?: Route): void {
    const window = this.#window;
    if (!window) return this.#create(route);
    if (window.isMinimized()) window.restore();
    window.show();
    if (!route) return;
    const go = () => this.send({ type: 'go', route });
    if (window.webContents.isLoading()) window.webContents.once('did-finish-load', go);
    else go();
  }

  /** Another seat gets a new page, so that nothing read or typed for one is left for the next. */
  showSeat(seatId: string): void {
    if (seatId === this.#seatId) return;
    this.#seatId = seatId;
    this.#load();
  }

  /** Resolves when a page that is loading has had time to draw, and soon even if it never does. */
  async settled(): Promise<void> {
    const page = this.#window?.webContents;
    if (!page) return;
    if (page.isLoading())
      await Promise.race([once(page, 'did-stop-loading'), sleep(LONGEST_LOAD_MS)]);
    await sleep(FIRST_DRAW_MS);
  }

  send(signal: Signal): void {
    this.#window?.webContents.send(SIGNAL_CHANNEL, signal);
  }

  /** The seat that a frame was loaded for, if it is our own page in this window's top frame. */
  seatOf(frame: WebFrameMain | null): string | undefined {
    if (!frame || frame !== this.#window?.webContents.mainFrame || !isAppUrl(frame.url))
      return undefined;
    return new URL(frame.url).searchParams.get('seat') ?? undefined;
  }

  #create(route?: Route): void {
    const window = new BrowserWindow({
      ...this.#bounds,
      minWidth: 900,
      minHeight: 600,
      title: 'Boxseat',
      icon: iconFile('window'),
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#16171b' : '#ffffff',
      webPreferences: {
        preload: this.#preload,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    this.#window = window;
    window.on('close', () => {
      this.#bounds = window.getNormalBounds();
      this.#window = undefined;
    });
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason === 'crashed' || reason === 'oom') window.webContents.reload();
    });
    this.#load(route);
  }

  #load(route?: Route): void {
    const place = route ? `#${route.screen}/${route.item ?? ''}` : '';
    // It rejects when the window is closed before it has loaded.
    this.#window?.loadURL(`${APP_ORIGIN}/index.html?seat=${this.#seatId}${place}`).catch(() => {});
  }
}
