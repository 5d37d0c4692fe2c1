// `bash -e` goes on after a list that failed before its last `&&`, and after a failed `! command`.
// So each such list is followed by a command that repeats its status, which `-e` does act on.
// That changes nothing where `-e` is off, as in the condition of an `if`.
const REPEAT_STATUS = '; (exit $?)';

const CLOSERS = new Map([
  ['{', '}'],
  ['[[', ']]'],
  ['if', 'fi'],
  ['case', 'esac'],
  ...['for', 'select', 'while', 'until'].map((word) => [word, 'done'] as const),
]);
const BEFORE_A_COMMAND = /^(!|then|elif|else|do|time)$/;
/** What comes before `&& break` is a question, and may be answered with no. */
const JUMP = /^(break|continue|return|exit)$/;

const BLANKS = /(?:[ \t]|\\\n)*(?:#[^\n]*)?/y;
const OPERATOR = /&&|\|[|&]?|;;?&?|&>>?|<<<|<<-?|[<>][&|]?|[&()\n]/y;
const WORD_END = /[ \t\n;&|<>()]/;
const LITERAL = /\\[^]|'[^']*'|\$'(?:\\[^]|[^\\'])*'|`(?:\\[^]|[^\\`])*`/y;
const LITERAL_IN_QUOTES = /\\[^]|`(?:\\[^]|[^\\`])*`/y;

/** Reads just enough of bash's grammar to tell where a list ends. Bash reports what is malformed. */
class ListEnds {
  readonly found: number[] = [];
  readonly #text: string;
  readonly #hereDocuments: { last: string; isIndented: boolean }[] = [];
  #at = 0;

  constructor(text: string) {
    this.#text = text;
    this.#readCommands('');
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const [taken = ''] = pattern.exec(this.#text) ?? [];
    this.#at += taken.length;
    return taken;
  }

  #readCommands(closer: string): void {
    // Whether `-e` would miss a failure of the list that is being read.
    let hidesFailure = false;
    let isCommandNext = true;
    let previous = '';
    while (this.#at < this.#text.length) {
      const end = this.#at;
      this.#take(BLANKS);
      const operator = this.#take(OPERATOR);
      const token = operator || this.#readWord();
      if (token === '\n') this.#skipHereDocuments();
      if (token === '\n' && /^(&&|\|[|&]?)$/.test(previous)) continue;
      if (token === closer && (isCommandNext || token === ')' || token === ']]')) return;
      if (token === '(') {
        if (this.#text[this.#at] === '(') this.#skipTo(')');
        else this.#readCommands(')');
      } else if (/^<<-?$/.test(previous)) {
        const last = token.replaceAll(/['"\\]/g, '');
        this.#hereDocuments.push({ last, isIndented: previous === '<<-' });
      } else if (/^(;|\n|&$)/.test(operator)) {
        if (hidesFailure && token !== '&' && closer !== ']]') this.found.push(end);
        hidesFailure = false;
      } else if (token === '&&' || (isCommandNext && token === '!')) hidesFailure = true;
      else if (previous === '&&' && JUMP.test(token)) hidesFailure = false;
      else if (isCommandNext) {
        const inner = /\s/.test(this.#text.charAt(this.#at)) && CLOSERS.get(token);
        if (inner) this.#readCommands(inner);
      }
      isCommandNext = operator
        ? !/[<>]/.test(operator)
        : isCommandNext && (BEFORE_A_COMMAND.test(token) || CLOSERS.has(token));
      previous = token;
    }
  }

  #readWord(): string {
    const start = this.#at;
    while (this.#at < this.#text.length && !WORD_END.test(this.#text.charAt(this.#at)))
      this.#skipPart();
    return this.#text.slice(start, this.#at);
  }

  /** One character, or all of a quotation or substitution that begins here. */
  #skipPart(isQuoted = false): void {
    if (this.#take(isQuoted ? LITERAL_IN_QUOTES : LITERAL)) return;
    if (this.#take(/"/y)) this.#skipTo('"');
    else if (this.#take(/\$\{/y)) this.#skipTo('}');
    else if (this.#take(/\$\((?=\()/y)) this.#skipTo(')');
    else if (this.#take(/\$\(/y)) this.#readCommands(')');
    else this.#at++;
  }

  #skipTo(closer: string): void {
    while (this.#at < this.#text.length && this.#text[this.#at] !== closer) {
      if (closer === ')' && this.#take(/\(/y)) this.#skipTo(')');
      else this.#skipPart(closer === '"');
    }
    this.#at++;
  }

  #skipHereDocuments(): void {
    for (const { last, isIndented } of this.#hereDocuments.splice(0)) {
      while (this.#at < this.#text.length) {
        const line = this.#take(/[^\n]*\n?/y).replace(/\n$/, '');
        if ((isIndented ? line.replace(/^\t+/, '') : line) === last) break;
      }
    }
  }
}

/** The same commands, written so that `bash -e` stops at every list that fails. */
export function stopAtFailedLists(text: string): string {
  const ends = new ListEnds(text).found;
  return [0, ...ends].map((start, index) => text.slice(start, ends[index])).join(REPEAT_STATUS);
}
