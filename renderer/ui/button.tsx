import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, createContext, use, useState } from 'react';
import { ask } from '../state/bridge.ts';
import { complain } from '../state/toasts.ts';
import { useAction } from '../state/use-action.ts';

/** True while the form around a button is being submitted. */
export const FormBusy = createContext(false);

interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  kind?: 'primary' | 'plain' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  busy?: boolean;
  /** While its promise is open the button is busy; a failure is shown as a toast. */
  onClick?: () => unknown;
  /** Called in place of `onClick` while its form is being submitted. */
  onIgnored?: () => void;
}

export function Button(props: ButtonProps) {
  const { kind = 'plain', icon: Icon, label, busy, onClick, onIgnored, children, ...rest } = props;
  const action = useAction(complain);
  const working = busy || action.busy;
  const formBusy = use(FormBusy);
  return (
    <button
      type="button"
      className={`button ${kind}${children ? '' : ' icon-only'}`}
      aria-label={label}
      title={label}
      // Not `disabled`, which would drop the keyboard's focus.
      aria-disabled={working || formBusy || undefined}
      onClick={formBusy ? onIgnored : onClick && (() => action.run(onClick))}
      {...rest}
    >
      {working ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

const COPIED_MS = 1500;

export function CopyButton(props: { text: string; label: string; showLabel?: boolean }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    await ask('copyText', props.text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  };
  return (
    <Button
      kind={props.showLabel ? 'plain' : 'quiet'}
      icon={copied ? Check : Copy}
      label={props.label}
      onClick={copy}
    >
      {props.showLabel && props.label}
    </Button>
  );
}
