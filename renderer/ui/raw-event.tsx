import type { ReactNode } from 'react';
import type { NostrEvent } from '../../preload/contract.ts';
import { CopyButton } from './button.tsx';

export function RawEvent({ event, children }: { event: NostrEvent; children: ReactNode }) {
  const json = JSON.stringify(event, null, 2);
  return (
    <details className="fold">
      <summary>{children}</summary>
      <div className="copyable">
        <pre className="inert code">{json}</pre>
        <CopyButton text={json} label="Copy the event" />
      </div>
    </details>
  );
}
