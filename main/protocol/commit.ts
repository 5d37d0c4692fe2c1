import { firstBytes } from './json.ts';

const SUMMARY_BYTES = 52;
// Far more than a summary can use. It bounds the work of the patterns below.
const LONGEST_LINE = 1000;
const FENCE_OR_RULE = /^(?:```|~~~|[-*_=|: ]+$)/;
const BLOCK_MARKS = /^(?:(?:#{1,6}|[-*+]|\d{1,3}[.)]|\[[ xX]\]) |> ?)+/;
const CODE_SPAN = /(`+)(.+?)\1/g;
const INLINE_MARKS: [RegExp, string][] = [
  [/!?\[([^\]]*)\]\([^)]*\)/g, '$1'],
  [/<(https?:[^ >]+)>/g, '$1'],
  [/(?<![\w*])(\*{1,3}|~~)(?![ *])(.+?)(?<![ *])\1(?![\w*])/gs, '$2'],
  [/(?<!\w)(_{1,3})(?![ _])(.+?)(?<![ _])\1(?!\w|\.\w)/gs, '$2'],
  [/\\([\\*_#[\]])/g, '$1'],
];

/** Code spans keep their text as it is, so they sit out while the other marks are removed. */
function withoutMarkdown(line: string): string {
  const spans: string[] = [];
  let text = line.replace(BLOCK_MARKS, '').replace(/ #+$/, '');
  text = text.replace(CODE_SPAN, (_span, _ticks, code: string) => {
    spans.push(code.trim());
    return '\n';
  });
  for (const [mark, kept] of INLINE_MARKS) text = text.replace(mark, kept);
  return text.replaceAll('\n', () => spans.shift() ?? '').trim();
}

export function firstPlainLine(task: string): string {
  for (const [written] of task.matchAll(/[^\r\n]+/g)) {
    const line = written
      .trimStart()
      .slice(0, LONGEST_LINE)
      .toWellFormed()
      .replace(/\p{Cf}/gu, '')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
    const plain = FENCE_OR_RULE.test(line) ? '' : withoutMarkdown(line);
    if (plain) return plain;
  }
  return '';
}

function shorten(line: string): string {
  const cut = firstBytes(line, SUMMARY_BYTES);
  const splitsWord = cut !== line && line[cut.length] !== ' ';
  const lastSpace = cut.lastIndexOf(' ');
  return (splitsWord && lastSpace > 0 ? cut.slice(0, lastSpace) : cut).trimEnd();
}

export function commitMessage(task: string): string {
  const summary = shorten(firstPlainLine(task));
  return summary ? `maxplayer delivery: ${summary}` : 'maxplayer delivery';
}

export function commitIdentity(seller: string): { name: string; email: string } {
  const short = seller.slice(0, 16);
  return { name: `maxplayer-seller-${short}`, email: `${short}@seller.maxplayer.invalid` };
}
