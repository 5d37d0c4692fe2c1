import type { Cancel } from '../platform/clock.ts';

/** Calls `pass` to let a value go on: never, once or more, now or later, as it is or changed. */
export type Interceptor<Value> = (value: Value, pass: (changed?: Value) => void) => void;

/** Where a test gets between a server and its clients. */
export class Interceptors<Value> {
  readonly #installed = new Set<Interceptor<Value>>();

  readonly add = (interceptor: Interceptor<Value>): Cancel => {
    this.#installed.add(interceptor);
    return () => void this.#installed.delete(interceptor);
  };

  run(value: Value, deliver: (value: Value) => void, chain = [...this.#installed]): void {
    const [first, ...rest] = chain;
    if (first) first(value, (changed = value) => this.run(changed, deliver, rest));
    else deliver(value);
  }
}
