import { oneLine } from '../platform/text.ts';
import { isHex, type NostrEvent } from './events.ts';
import { type ContentRef, isPrivate, type Lane } from './job.ts';
import { NAMESPACE } from './kinds.ts';
import type { Row } from './rows.ts';
import { demand, refuse } from './violation.ts';
import { isAscending } from './vocabulary.ts';

export function firstValue(event: NostrEvent, name: string): string | undefined {
  return event.tags.find(([tag]) => tag === name)?.[1];
}

/** §2.1. Returns the major version, which may be one that we do not speak. */
export function majorVersion(event: NostrEvent): number {
  const inNamespace = event.tags.some(([name, value]) => name === 't' && value === NAMESPACE);
  demand(inNamespace, '2.1', 'wrong_namespace', `The event lacks the tag t=${NAMESPACE}.`);
  const major = /^(\d{1,9})(?:\.|$)/.exec(firstValue(event, 'v') ?? '')?.[1];
  demand(major, '2.1', 'missing_version', 'The event names no protocol version.');
  return Number(major);
}

export function spokenVersion(event: NostrEvent): 1 | 2 {
  const version = majorVersion(event);
  demand(
    version === 1 || version === 2,
    '2.1',
    'unsupported_version',
    `The event uses protocol version ${version}, and this build speaks 1 and 2.`,
  );
  return version;
}

/** Four tags repeat under qualifiers: `param deadline`, `sig seller`, `tokens input`, `e root`. */
function keyAndValues([name = '', ...values]: Row): [key: string, values: Row] {
  const [first = '', second, third] = values;
  if (name === 'param' || name === 'sig') return [`${name} ${first}`, values.slice(1)];
  if (name === 'tokens') return [`tokens ${second}`, values];
  if (name === 'e' && (third === 'root' || third === 'reply')) return [`e ${third}`, values];
  // A name with a space in it must not pass for a qualified one.
  return [name.includes(' ') ? `"${name}"` : name, values];
}

/**
 * Reads one event's tags with its lane's strictness. On v1 the first of a name counts. On v2 a tag
 * that is read may not repeat. A private event may also hold nothing that was not read (V2.2).
 */
export class Tags {
  readonly event: NostrEvent;
  readonly isV1: boolean;
  readonly isPrivate: boolean;
  readonly #clause: string;
  readonly #rows = new Map<string, Row[]>();
  readonly #read = new Set<string>();

  constructor(event: NostrEvent, lane: Lane, clauses: readonly [v1: string, v2: string]) {
    this.event = event;
    this.isV1 = lane === 'v1';
    this.isPrivate = isPrivate(lane);
    this.#clause = clauses[this.isV1 ? 0 : 1];
    for (const [key, values] of event.tags.map(keyAndValues)) {
      if (!this.#rows.get(key)?.push(values)) this.#rows.set(key, [values]);
    }
  }

  /** A rule of this event's own clause. */
  check(holds: unknown, code: string, sentence: string): void {
    demand(holds, this.#clause, code, sentence);
  }

  has(key: string): boolean {
    return this.#rows.has(key);
  }

  /** `width` is how many values the tag has; a list has any number. */
  row(key: string, width?: number): Row | undefined {
    this.#read.add(key);
    const [row, repeat] = this.#rows.get(key) ?? [];
    if (!row) return undefined;
    demand(this.isV1 || !repeat, 'V2.2', 'repeated_tag', `The tag "${key}" appears twice.`);
    if (row.length < (width ?? 0)) this.malformed(key);
    const exact = !this.isPrivate || row.length === (width ?? row.length);
    demand(exact, 'V2.2', 'extra_elements', `The tag "${key}" has more elements than it may.`);
    return row;
  }

  /** The vocabulary binds private events only. */
  value(key: string, vocabulary?: readonly string[]): string | undefined {
    const value = this.row(key, 1)?.[0];
    if (value !== undefined) this.#requireWords(key, [value], vocabulary);
    return value;
  }

  required(key: string, vocabulary?: readonly string[]): string {
    return this.value(key, vocabulary) ?? this.missing(key);
  }

  expect(key: string, expected: string): void {
    const sentence = `The tag "${key}" does not have the value that it must.`;
    this.check(this.required(key) === expected, 'wrong_value', sentence);
  }

  hex(key: string, digits: number): string {
    const value = this.required(key);
    return isHex(value, digits) ? value : this.malformed(key);
  }

  optionalHex(key: string, digits: number): string | undefined {
    return this.has(key) ? this.hex(key, digits) : undefined;
  }

  /** An unsigned 64-bit number, perhaps with a unit. One past 2^53 comes back rounded. */
  number(key: string, unit?: string): number {
    const [digits = '', given] = this.row(key, unit ? 2 : 1) ?? this.missing(key);
    const shape = this.isV1 ? /^\d{1,20}$/ : /^(?:0|[1-9]\d{0,19})$/;
    const valid = shape.test(digits) && BigInt(digits) < 2n ** 64n && (!unit || given === unit);
    return valid ? Number(digits) : this.malformed(key);
  }

  list(key: string, vocabulary?: readonly string[]): string[] {
    const values = this.row(key);
    if (!values) return [];
    const ordered = !this.isPrivate || (values.length > 0 && isAscending(values));
    demand(ordered, 'V2.2', 'unordered_list', `The list "${key}" is empty or out of order.`);
    this.#requireWords(key, values, vocabulary);
    return values;
  }

  /** The event that an `e` tag names by its marker (§6.5). */
  marked(marker: 'root' | 'reply'): string {
    const key = `e ${marker}`;
    const [id, hint] = this.row(key, 3) ?? this.missing(key);
    demand(!this.isPrivate || !hint, 'V2.2', 'extra_elements', 'An e tag has a relay hint.');
    return isHex(id, 64) ? id : this.malformed(key);
  }

  optionalReply(): string | undefined {
    return this.has('e reply') ? this.marked('reply') : undefined;
  }

  count(key: string): number {
    return this.#rows.get(key)?.length ?? 0;
  }

  /** Every `p`, in order. */
  keys(): string[] {
    this.#read.add('p');
    const rows = this.#rows.get('p') ?? [];
    const keys = rows.map(([key]) => (isHex(key, 64) ? key : this.malformed('p')));
    const distinct = this.isV1 || new Set(keys).size === keys.length;
    demand(distinct, 'V2.2', 'repeated_tag', 'Two p tags name the same key.');
    const exact = !this.isPrivate || rows.every((row) => row.length === 1);
    demand(exact, 'V2.2', 'extra_elements', 'A p tag has a relay hint.');
    return keys;
  }

  pair(): ContentRef | undefined {
    if (this.isV1 || !(this.has('content-id') || this.has('content-commitment'))) return undefined;
    return { id: this.hex('content-id', 64), commitment: this.hex('content-commitment', 64) };
  }

  forbid(...keys: string[]): void {
    for (const key of keys) {
      this.check(!this.has(key), 'forbidden_tag', `The tag "${key}" is not allowed here.`);
    }
  }

  /** Call it after every other read. */
  finish(): void {
    if (!this.isPrivate) return;
    this.expect('t', NAMESPACE);
    this.expect('v', '2');
    const unknown = [...this.#rows.keys()].find((key) => !this.#read.has(key));
    if (unknown !== undefined) {
      refuse('V2.2', 'unknown_tag', `A private event may not carry "${oneLine(unknown, 40)}".`);
    }
    demand(this.event.content === '', 'V2.2', 'public_content', 'A private event has content.');
  }

  missing(key: string): never {
    refuse(this.isV1 ? '2.2' : this.#clause, 'missing_tag', `The tag "${key}" is missing.`);
  }

  malformed(key: string): never {
    refuse(this.#clause, 'malformed_tag', `The tag "${key}" is malformed.`);
  }

  #requireWords(key: string, values: string[], vocabulary?: readonly string[]): void {
    if (!this.isPrivate || !vocabulary) return;
    const known = values.every((value) => vocabulary.includes(value));
    demand(known, 'V2.2', 'unknown_word', `The tag "${key}" has a value outside its closed list.`);
  }
}
