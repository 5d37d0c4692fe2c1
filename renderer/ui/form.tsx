import { type ReactNode, useState } from 'react';
import type { Reason } from '../../preload/contract.ts';
import { useAction } from '../state/use-action.ts';
import { Button, FormBusy } from './button.tsx';
import { ReasonCallout } from './status.tsx';

export interface FormProps {
  /** The words on the main button. Without them there is nothing to submit. */
  submit?: string;
  danger?: boolean;
  /** While its promise is open the form's buttons do nothing. A failure is shown in the form. */
  onSubmit?: () => unknown;
  /** Further buttons, before the main one. */
  buttons?: ReactNode;
  children?: ReactNode;
}

export function useSubmission() {
  const [failure, setFailure] = useState<Reason>();
  return { ...useAction(setFailure), failure, clearFailure: () => setFailure(undefined) };
}

type FormViewProps = FormProps & { submission: ReturnType<typeof useSubmission>; note?: string };

export function FormView(props: FormViewProps) {
  const { submit, danger, onSubmit, buttons, children, note } = props;
  const { busy, run, failure, clearFailure } = props.submission;
  return (
    <form
      className="form"
      aria-busy={busy}
      onSubmit={(event) => {
        event.preventDefault();
        // React would pass it on to a form that a dialog was opened from.
        event.stopPropagation();
        clearFailure();
        if (submit && onSubmit) run(onSubmit);
      }}
    >
      <FormBusy value={busy}>
        <div className="form-body stack">{children}</div>
        {(submit || buttons || failure) && (
          <footer className="stack">
            <ReasonCallout reason={failure} />
            {note && <output className="soft">{note}</output>}
            {/* After Back or Discard, the failure would be about something that is gone. */}
            <div className="row end" onClickCapture={clearFailure}>
              {buttons}
              {submit && (
                <Button type="submit" kind={danger ? 'danger' : 'primary'} busy={busy}>
                  {submit}
                </Button>
              )}
            </div>
          </footer>
        )}
      </FormBusy>
    </form>
  );
}

export function Form(props: FormProps) {
  return <FormView {...props} submission={useSubmission()} />;
}
