/** As a `ref`, it puts the cursor in the field that has just appeared. */
export function focusField(around: HTMLElement | null): void {
  around?.querySelector('input')?.focus();
}
