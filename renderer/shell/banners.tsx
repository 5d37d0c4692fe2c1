import { go, useApp } from '../state/app.ts';
import { Button } from '../ui/button.tsx';
import { Callout } from '../ui/status.tsx';

/** What must be seen on every screen. */
export function Banners() {
  const unconfined = useApp(({ overview }) => overview?.seat?.sandboxMode === 'none');
  const restartPending = useApp(({ overview }) => overview?.restartPending);
  return (
    <div className="banners">
      {unconfined && (
        <Callout
          tone="warn"
          action={<Button onClick={() => go('settings', 'sandbox')}>Sandbox settings</Button>}
        >
          <strong>No sandbox.</strong> The agent runs with your own rights, and can read your files
          and this seat’s key.
        </Callout>
      )}
      {restartPending && (
        <Callout tone="accent">
          Your new settings take effect when the running jobs have ended.
        </Callout>
      )}
    </div>
  );
}
