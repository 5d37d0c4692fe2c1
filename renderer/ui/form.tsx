import { type ReactNode, useState } from 'react';
import type { Reason } from '../../preload/contract.ts';
import { useAction } from '../state/use-action.ts';
import { Button } from './button.tsx';
import { ReasonCallout } from './status.tsx';

export interface FormProps {
  /** The words on the main button. Without them there is nothing to submit. */
  submit?: string;
  danger?: boolean;
  /** A failure is shown in the form, and what was typed stays. */
  onSubmit?: () => unknown;
  /** Further buttons, before the main one. */
  buttons?: ReactNode;
  children?: ReactNode;
}

export function Form({ submit, danger, onSubmit, buttons, children }: FormProps) {
  const [failure, setFailure] = useState<Reason>();
  const { busy, run } = useAction(setFailure);
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        // React would pass it on to a form that a dialog was opened from.
        event.stopPropagation();
        setFailure(undefined);
        if (submit && onSubmit) run(onSubmit);
      }}
    >
      <div className="form-body stack">{children}</div>
      {(submit || buttons || failure) && (
        <footer className="stack">
          <ReasonCallout reason={failure} />
          <div className="row end">
            {buttons}
            {submit && (
              <Button type="submit" kind={danger ? 'danger' : 'primary'} busy={busy}>
                {submit}
              </Button>
            )}
          </div>
        </footer>
      )}
    </form>
  );
}
