import { app, type Session } from 'electron';

const NETWORK_URLS = ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'];

/** Must run before the app is ready, so that it covers every page and session there will be. */
export function harden(): void {
  // The seat talks to the network through Node. Chromium has no reason to.
  app.commandLine.appendSwitch('no-proxy-server');
  app.on('session-created', lockSession);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

function lockSession(session: Session): void {
  // With a language set, Chromium downloads its dictionary from Google.
  session.setSpellCheckerEnabled(false);
  session.setSpellCheckerLanguages([]);
  session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  session.setPermissionCheckHandler(() => false);
  session.webRequest.onBeforeRequest({ urls: NETWORK_URLS }, (_details, respond) =>
    respond({ cancel: true }),
  );
  session.on('will-download', (event) => event.preventDefault());
}
