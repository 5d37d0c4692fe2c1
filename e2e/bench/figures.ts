export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export function figure(value: number) {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

/** A Markdown table, ready for the docs. */
export function table(header: string[], rows: string[][]) {
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

export const verdict = (met: boolean) => (met ? 'met' : '**missed**');
