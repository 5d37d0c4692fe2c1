import { X } from 'lucide-react';
import { dismissToast, useToasts } from '../state/toasts.ts';
import { Button } from '../ui/button.tsx';
import { ToneIcon } from '../ui/status.tsx';

export function Toaster() {
  const toasts = useToasts((state) => state.toasts);
  return (
    <section className="toaster" aria-label="Messages" aria-live="polite">
      {toasts.map(({ id, tone, text }) => (
        <div key={id} className="toast">
          <ToneIcon tone={tone} />
          <span className="grow">{text}</span>
          <Button
            kind="quiet"
            icon={X}
            label="Dismiss the message"
            onClick={() => dismissToast(id)}
          />
        </div>
      ))}
    </section>
  );
}
