import { Dialog as RadixDialog } from 'radix-ui';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { Form, type FormProps } from './form.tsx';

export interface Closable {
  onClose: () => void;
}

export function Dialog(props: FormProps & Closable & { title: string; wide?: boolean }) {
  const { title, wide, onClose, buttons, ...form } = props;
  const [opener] = useState(document.activeElement);
  return (
    <RadixDialog.Root open onOpenChange={onClose}>
      <RadixDialog.Portal>
        <RadixDialog.Overlay className="overlay" />
        <RadixDialog.Content
          className={wide ? 'dialog wide' : 'dialog'}
          aria-describedby={undefined}
          // A stray click must not throw away what was typed.
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => {
            const target = opener?.isConnected ? opener : document.querySelector('main');
            if (target instanceof HTMLElement) target.focus();
          }}
        >
          <RadixDialog.Title>{title}</RadixDialog.Title>
          <Form
            {...form}
            buttons={
              <>
                <Button onClick={onClose}>{form.submit ? 'Cancel' : 'Close'}</Button>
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
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}
