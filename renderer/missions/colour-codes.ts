// Colours and cursor moves, titles and links, and the two-character codes.
const TERMINAL_CODES =
  // oxlint-disable-next-line no-control-regex
  /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b\n]*(?:\u0007|\u001b\\)?|[ -/]*[0-~])/g;

/** A program's output as a terminal would leave it: a line that was drawn over shows its last form. */
export function plainOutput(output: string): string {
  const lastForm = (line: string) => line.split('\r').findLast(Boolean) ?? '';
  return output.replace(TERMINAL_CODES, '').split('\n').map(lastForm).join('\n');
}
