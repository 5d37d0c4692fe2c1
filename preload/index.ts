import { contextBridge, ipcRenderer } from 'electron';
import { REQUEST_CHANNEL, SIGNAL_CHANNEL } from './channels.ts';
import type { Signal } from './contract.ts';

contextBridge.exposeInMainWorld('boxseat', {
  request: (name: string, input: unknown) => ipcRenderer.invoke(REQUEST_CHANNEL, name, input),
  onSignal(listener: (signal: Signal) => void) {
    // The event stays here: it would hand the page ipcRenderer itself.
    ipcRenderer.on(SIGNAL_CHANNEL, (_event, signal: Signal) => listener(signal));
  },
});
