import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from './button.tsx';

/** The chosen item of a list. In a narrow window it takes the list's place, and its focus. */
export function DetailPane(props: { name: string; onClose: () => void; children: ReactNode }) {
  const { name, onClose, children } = props;
  const pane = useRef<HTMLElement>(null);
  const [opener] = useState(document.activeElement);

  useEffect(() => {
    if (!opener?.checkVisibility()) pane.current?.focus();
    return () => {
      if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
    };
  }, [opener]);

  useEffect(() => {
    // A dialog that Escape closes has claimed the key by now.
    const onKey = ({ key, defaultPrevented, target }: KeyboardEvent) => {
      if (key !== 'Escape' || defaultPrevented || target instanceof HTMLInputElement) return;
      const boxes = pane.current?.querySelectorAll<HTMLTextAreaElement>('textarea:read-write');
      if (![...(boxes ?? [])].some(({ value }) => value)) onClose();
    };
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, [onClose]);

  return (
    <section ref={pane} className="pane detail-pane" aria-label={name} tabIndex={-1}>
      <Button kind="quiet" icon={X} label={`Close the ${name.toLowerCase()}`} onClick={onClose} />
      {children}
    </section>
  );
}
