import type { Cancel } from './clock.ts';

export class Listeners<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  readonly add = (listener: (value: Value) => void): Cancel => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  emit(value: Value): void {
    for (const listener of this.#listeners) listener(value);
  }
}
