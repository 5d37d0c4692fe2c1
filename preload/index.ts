import { contextBridge, ipcRenderer } from 'electron';
import { REQUEST_CHANNEL, SIGNAL_CHANNEL } from './channels.ts';
import type { Signal } from './contract.ts';
import { REQUEST_NAMES } from './request-names.ts';

const requests = REQUEST_NAMES.map((name) => [
  name,
  (payload: unknown) => ipcRenderer.invoke(REQUEST_CHANNEL, name, payload),
]);

contextBridge.exposeInMainWorld('boxseat', {
  ...Object.fromEntries(requests),
  onSignal(listener: (signal: Signal) => void) {
    // The event stays here: it would hand the page ipcRenderer itself.
    ipcRenderer.on(SIGNAL_CHANNEL, (_event, signal: Signal) => listener(signal));
  },
});
