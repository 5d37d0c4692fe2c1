const CONTROLS = [
  'button',
  'label',
  'summary',
  'select',
  'a',
  '[type=checkbox]',
  '[type=radio]',
  '[role=option]',
].join();

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * The first click of a double click may put another control under the pointer, and a held Enter
 * may reach one, so neither repeat presses anything. Text can still be selected. A control that is
 * meant to be clicked in quick succession has `data-repeats`.
 */
export function ignoreRepeatedInput(): void {
  let firstClicked: Element | null = null;
  const onMouse = (event: MouseEvent) => {
    const control = event.target instanceof Element ? event.target.closest(CONTROLS) : null;
    if (event.detail <= 1) firstClicked = control;
    else if (control && !(control === firstClicked && control.hasAttribute('data-repeats')))
      swallow(event);
  };
  // A tab is chosen, and a list opened, when the mouse button goes down.
  window.addEventListener('mousedown', onMouse, true);
  window.addEventListener('click', onMouse, true);
  window.addEventListener(
    'keydown',
    (event) => {
      const presses = event.key === 'Enter' && !(event.target instanceof HTMLTextAreaElement);
      if (event.repeat && (presses || event.key === 'Escape')) swallow(event);
    },
    true,
  );
}
