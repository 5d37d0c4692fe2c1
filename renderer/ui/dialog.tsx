import { Dialog as RadixDialog } from 'radix-ui';
import {
  type ComponentProps,
  createContext,
  type ReactNode,
  type SyntheticEvent,
  use,
  useState,
} from 'react';
import { Button } from './button.tsx';
import { type FormProps, FormView, useSubmission } from './form.tsx';

export interface Closable {
  onClose: () => void;
}

/** The fields that hold typed text. All the steps of one dialog share them. */
const TypedFields = createContext<Set<Element> | undefined>(undefined);

const NOT_TEXT = ['checkbox', 'radio', 'search'];
const UNDER_WAY = 'This is under way and can no longer be cancelled. Its outcome will be shown.';
const KEPT = 'What you typed is still here. Press Cancel to discard it.';

export function Dialog(props: FormProps & Closable & { title: string; wide?: boolean }) {
  const { title, wide, onClose, buttons, ...form } = props;
  const [opener] = useState(document.activeElement);
  const [ownFields] = useState(() => new Set<Element>());
  const typed = use(TypedFields) ?? ownFields;
  const submission = useSubmission();
  const [refused, setRefused] = useState<typeof UNDER_WAY | typeof KEPT>();
  if (refused === UNDER_WAY && !submission.busy) setRefused(undefined);

  const onInput = ({ target, currentTarget }: SyntheticEvent) => {
    const isText =
      target instanceof HTMLTextAreaElement ||
      (target instanceof HTMLInputElement && !NOT_TEXT.includes(target.type));
    if (!isText || !currentTarget.contains(target)) return;
    if (target.value) typed.add(target);
    else typed.delete(target);
    setRefused(undefined);
  };
  const onEscape = (event: KeyboardEvent) => {
    if (!submission.busy && !(form.submit && typed.size > 0)) return;
    event.preventDefault();
    setRefused(submission.busy ? UNDER_WAY : KEPT);
  };
  const cancel = (
    <Button onClick={onClose} onIgnored={() => setRefused(UNDER_WAY)}>
      {form.submit ? 'Cancel' : 'Close'}
    </Button>
  );

  return (
    <RadixDialog.Root open onOpenChange={onClose}>
      <RadixDialog.Portal>
        <RadixDialog.Overlay className="overlay" />
        <RadixDialog.Content
          className={wide ? 'dialog wide' : 'dialog'}
          aria-describedby={undefined}
          onInput={onInput}
          onEscapeKeyDown={onEscape}
          // A stray click must not throw away what was typed.
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => {
            const target = opener?.isConnected ? opener : document.querySelector('main');
            if (target instanceof HTMLElement) target.focus();
          }}
        >
          <RadixDialog.Title>{title}</RadixDialog.Title>
          <FormView
            {...form}
            submission={submission}
            note={submission.busy && refused ? UNDER_WAY : refused}
            buttons={
              <>
                {cancel}
                {buttons}
              </>
            }
          />
        </RadixDialog.Content>
      </RadixDialog.Portal>
    </RadixDialog.Root>
  );
}

type OpenerProps = Omit<ComponentProps<typeof Button>, 'onClick'> & {
  dialog: (onClose: () => void) => ReactNode;
};

/** A button with the dialog that it opens. Each opening starts afresh. */
export function DialogButton({ dialog, ...button }: OpenerProps) {
  const [opening, setOpening] = useState<Set<Element>>();
  return (
    <>
      <Button {...button} aria-haspopup="dialog" onClick={() => setOpening(new Set())} />
      {opening && <TypedFields value={opening}>{dialog(() => setOpening(undefined))}</TypedFields>}
    </>
  );
}
