import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import { ask } from '../state/bridge.ts';
import { complain } from '../state/toasts.ts';
import { useAction } from '../state/use-action.ts';

interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  kind?: 'primary' | 'plain' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  busy?: boolean;
  /** While its promise is open the button is busy; a failure is shown as a toast. */
  onClick?: () => unknown;
}

export function Button(props: ButtonProps) {
  const { kind = 'plain', icon: Icon, label, busy, onClick, children, ...rest } = props;
  const action = useAction(complain);
  const working = busy || action.busy;
  return (
    <button
      type="button"
      className={`button ${kind}${children ? '' : ' icon-only'}`}
      aria-label={label}
      title={label}
      // Not `disabled`, which would drop the keyboard's focus.
      aria-disabled={working || undefined}
      onClick={onClick && (() => action.run(onClick))}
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
