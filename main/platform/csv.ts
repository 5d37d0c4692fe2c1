import { oneLine } from './text.ts';

type Cell = string | number | boolean | undefined;

export type CsvColumns<Row> = Record<string, (row: Row) => Cell>;

// A spreadsheet runs a cell that starts with one of these. Where the list separator is a
// semicolon it also starts a cell after each semicolon, whatever the quotes say.
const FORMULA_START = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function cell(value: Cell): string {
  if (typeof value !== 'string') return String(value ?? '');
  return `"${oneLine(value).replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`;
}

/** The byte-order mark makes Excel read it as UTF-8. */
export function toCsv<Row>(columns: CsvColumns<Row>, rows: Row[]): string {
  const lines = rows.map((row) => Object.values(columns).map((read) => cell(read(row))));
  return `\uFEFF${[Object.keys(columns), ...lines].map((cells) => `${cells.join(',')}\r\n`).join('')}`;
}
