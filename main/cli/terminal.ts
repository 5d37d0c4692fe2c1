import { createInterface } from 'node:readline';
import { oneLine } from '../platform/text.ts';
import type { Client } from '../api/client.ts';
import type { CommandContext } from './context.ts';

const PROGRESS_EVERY_MS = 1000;

/** Empty when the input ends first. */
export async function askLine(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: question });
  lines.prompt();
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return String(value ?? '');
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await askLine(`${question} [y/N] `)).trim());
}

export const when = (at: number) => new Date(at).toLocaleString('sv-SE').slice(0, -3);

/** Numbers line up on the right and text on the left. */
export function table(empty: string, head: string[], rows: (string | number)[][]): string {
  if (rows.length === 0) return empty;
  const lines = [head, ...rows].map((cells) => cells.map((cell) => oneLine(String(cell), 200)));
  const widths = head.map((_, at) => Math.max(...lines.map((cells) => cells[at]?.length ?? 0)));
  const pad = (cell: string, at: number) =>
    cell[typeof rows[0]?.[at] === 'number' ? 'padStart' : 'padEnd'](widths[at] ?? 0);
  return lines.map((cells) => cells.map(pad).join('  ').trimEnd()).join('\n');
}

/** The JSON has the views' fields, spelt as in config.toml. */
export function inSnakeCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inSnakeCase);
  if (typeof value !== 'object' || value === null) return value;
  const snake = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [snake(key), inSnakeCase(inner)]),
  );
}

/** Shows what the node says of a slow task, until the request for it is answered. */
export async function showProgress<T>(
  context: CommandContext,
  client: Client,
  name: string,
  answer: Promise<T>,
): Promise<T> {
  let shown: string | undefined;
  const show = async () => {
    const line = (await client.request('progress'))[name];
    if (line && line !== shown) context.note((shown = line));
  };
  // The request itself reports a lost connection.
  const timer = setInterval(() => void show().catch(() => {}), PROGRESS_EVERY_MS);
  return answer.finally(() => clearInterval(timer));
}
