import type { ReactNode } from 'react';
import { SelectField, SwitchField, TextField, type TextOptions } from '../ui/fields.tsx';
import { number } from '../ui/format.ts';
import { argvAsText, argvFrom, linesFrom, requireWhole } from '../ui/typed-values.ts';
import { type Edit, type SettingPath, setEdit, useDraft, useSaved } from './draft.ts';

interface Setting {
  path: SettingPath;
  label: string;
  hint?: ReactNode;
}

/** Binds a field to a key: `show` turns the saved value into the field's, and `read` turns it back. */
export function useSetting<Shown extends Edit['shown']>(
  { path, label }: Setting,
  show: (saved: unknown) => Shown,
  read: (shown: Shown) => ReturnType<Edit['value']>,
) {
  const saved = show(useSaved(path));
  const edited = useDraft(({ edits }) => edits[path]?.shown) as Shown | undefined;
  // A faulty value can look like the right one, as `"250"` does, and must still be saved over.
  const faulty = useDraft((draft) => draft.saved?.problem !== undefined);
  return {
    label,
    value: edited ?? saved,
    onChange: (shown: Shown) =>
      setEdit(
        path,
        shown === saved && !faulty ? undefined : { label, shown, value: () => read(shown) },
      ),
  };
}

export function asText(saved: unknown): string {
  if (Array.isArray(saved)) return saved.map(asText).join('\n');
  return typeof saved === 'string' ? saved : (JSON.stringify(saved) ?? '');
}

/** A field may be left blank only if its placeholder says what that means. */
function blank({ label, placeholder }: { label: string; placeholder?: string }): null {
  if (placeholder) return null;
  throw new Error(`“${label}” cannot be left blank.`);
}

export function TextSetting({ path, ...field }: Setting & TextOptions) {
  const read = (typed: string) => typed.trim() || blank(field);
  return <TextField {...field} {...useSetting({ path, ...field }, asText, read)} />;
}

export function NumberSetting({
  path,
  ...field
}: Setting & { unit: string; placeholder?: string }) {
  const show = (saved: unknown) =>
    Number.isInteger(saved) ? number(Number(saved)) : (JSON.stringify(saved) ?? '');
  const read = (typed: string) =>
    typed.trim() ? requireWhole(typed, `“${field.label}”`) : blank(field);
  return <TextField {...field} {...useSetting({ path, ...field }, show, read)} />;
}

export function ListSetting({ path, ...field }: Setting & TextOptions) {
  return (
    <TextField code lines={3} {...field} {...useSetting({ path, ...field }, asText, linesFrom)} />
  );
}

export function CommandSetting({ path, ...field }: Setting & TextOptions) {
  const show = (saved: unknown) =>
    Array.isArray(saved) ? argvAsText(saved.map(asText)) : asText(saved);
  return <TextField code {...field} {...useSetting({ path, ...field }, show, argvFrom)} />;
}

export function SwitchSetting({ path, ...field }: Setting) {
  return (
    <SwitchField
      {...field}
      {...useSetting({ path, ...field }, (saved) => saved === true, Boolean)}
    />
  );
}

export function ChoiceSetting({ path, ...field }: Setting & { options: Record<string, string> }) {
  return <SelectField {...field} {...useSetting({ path, ...field }, asText, String)} />;
}
