export type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date)
  );
}

/** Tables merge key by key. In the patch, null removes a key and undefined leaves it. */
export function mergeTables(base: Table, patch: Table): Table {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(patch)) {
    const before = merged.get(key);
    if (value === null) merged.delete(key);
    else if (isTable(value)) merged.set(key, mergeTables(isTable(before) ? before : {}, value));
    else if (value !== undefined) merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

/** The dotted names of what `written` holds and `kept` does not. */
export function droppedKeys(written: Table, kept: Table, prefix = ''): string[] {
  return Object.entries(written).flatMap(([key, value]) => {
    if (!Object.hasOwn(kept, key)) return [prefix + key];
    const keptValue = kept[key];
    return isTable(value) && isTable(keptValue)
      ? droppedKeys(value, keptValue, `${prefix}${key}.`)
      : [];
  });
}
