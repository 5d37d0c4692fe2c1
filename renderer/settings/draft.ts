import { create } from 'zustand';
import type { Config, InputOf, OutputOf, Reason } from '../../preload/contract.ts';
import { useApp } from '../state/app.ts';
import { ask, reasonOf, Refusal } from '../state/bridge.ts';
import { observe } from '../state/queries.ts';
import { useResult } from '../state/use-result.ts';

type Leaf = string | number | boolean | unknown[] | undefined;
type PathsOf<Table> = {
  [Key in keyof Table & string]-?: Table[Key] extends Leaf ? Key : `${Key}.${PathsOf<Table[Key]>}`;
}[keyof Table & string];

/** A key of config.toml, such as `seller.rate_sats`. */
export type SettingPath = Exclude<
  PathsOf<Omit<Config, 'agents' | 'providers'>>,
  `pricing.models.${string}`
>;

type Patch = InputOf<'saveSettings'>;

/** What the field shows, and how to make a value of it. Null gives the key its default. */
export interface Edit {
  label: string;
  shown: string | boolean;
  value: () => Patch[string];
}

interface Draft {
  saved?: OutputOf<'settings'>;
  error?: Reason;
  /** They outlast a visit to another screen. */
  edits: Partial<Record<SettingPath, Edit>>;
}

export const useDraft = create<Draft>(() => ({ edits: {} }));

const reload = observe(
  'settings',
  ['settings'],
  () => ask('settings'),
  ({ data, error }) =>
    useDraft.setState({ saved: data, error: error ? reasonOf(error) : undefined }),
);

useApp.subscribe(({ overview }, before) => {
  // What was typed for one market must never be saved to the other.
  if (overview?.market !== before.overview?.market) discardEdits();
});

/** Of any type when config.toml is faulty. */
export function useSaved(path: SettingPath): unknown {
  const child = (table: unknown, key: string) =>
    (table as Record<string, unknown> | undefined)?.[key];
  return useDraft(({ saved }) => path.split('.').reduce(child, saved?.values));
}

/** The result of testing one table's settings. It goes when any of them is edited or saved. */
export function useSettingsTest<Result>(table: string) {
  useDraft();
  return useResult<Result>(() => {
    const { saved, edits } = useDraft.getState();
    const typed = Object.entries(edits).filter(([path]) => path.startsWith(`${table}.`));
    return [(saved?.values as Record<string, unknown> | undefined)?.[table], typed];
  });
}

/** Undefined takes the edit back. */
export function setEdit(path: SettingPath, edit: Edit | undefined): void {
  useDraft.setState(({ edits: { [path]: _replaced, ...others } }) => ({
    edits: edit ? { ...others, [path]: edit } : others,
  }));
}

export function discardEdits(): void {
  useDraft.setState({ edits: {} });
}

/** The seat names a faulty value by its key in config.toml, which the operator never saw. */
function withFieldNames(reason: Reason, edits: [string, Edit][]): Refusal {
  const named = edits.reduce(
    (sentence, [path, { label }]) => sentence.replaceAll(` ${path} `, ` “${label}” `),
    reason.sentence,
  );
  if (named === reason.sentence) return new Refusal(reason);
  return new Refusal({ code: reason.code, sentence: named.replace('config.toml: ', '') });
}

/** All of them or none. */
export async function saveEdits(): Promise<void> {
  const edits = Object.entries(useDraft.getState().edits);
  if (edits.length === 0) return;
  const patch: Patch = {};
  for (const [path, edit] of edits) {
    const keys = path.split('.');
    const name = keys.pop() ?? path;
    const table = keys.reduce((outer, key) => (outer[key] ??= {}) as Patch, patch);
    table[name] = edit.value();
  }
  await ask('saveSettings', patch).catch((error: unknown) => {
    throw withFieldNames(reasonOf(error), edits);
  });
  await reload();
  // What was typed while the seat saved is still to be saved.
  for (const [path, edit] of edits as [SettingPath, Edit][]) {
    if (useDraft.getState().edits[path] === edit) setEdit(path, undefined);
  }
}
