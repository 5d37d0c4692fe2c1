import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { stopAtFailedLists } from './strict-shell.ts';

function outcomeOf(text: string) {
  const { status, stdout, stderr } = spawnSync('bash', ['-e', '-o', 'pipefail', '-c', text], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  return { status, stdout, stderr };
}

test.each([
  'false && true; echo on',
  "true && false && true # it's a comment\necho on",
  'false &&\n  # Why\n  true |\n  cat \\\n  -\necho on',
  'false && true 2>&1 &>/dev/null; echo on',
  'false || false && true; echo on',
  '! true; echo on',
  'false && { true; true; }; echo on',
  'false && if true; then true; fi; echo on',
  'false && for x in a done; do { true; } done; echo on',
  'false && [[ a && b ]]; echo on',
  'true && { false; echo on; }; echo on',
  '(false && true; echo on)',
  'for x in false true; do $x && true; done',
  'if true; then false && true; fi; echo on',
  'case a in if) ;; a) false && true;; esac; echo on',
  'check() { false && true; echo on; }; check',
  'function check { false && true; echo on; }; check',
  "false && cat <<-'END'\n\tit's\n\tEND\necho on",
  ': "$(echo ")\'")" ${#x} $((1 << 2)) <<<a; false && true; echo on',
])('%j stops at its failure', (text) => {
  expect(outcomeOf(stopAtFailedLists(text))).toEqual({ status: 1, stdout: '', stderr: '' });
});

test.each([
  `echo 'a && b; c' "a && b; $(echo "c && d; e")" $'\\' && b; c' a\\&\\&b\\; \`echo "&& ;"\``,
  "true && echo ${x:-a && b; c} \"it's\" 'a; b' a#b; echo on",
  'true && cat <<A - <<"B"\na && b; c\nA\nd && e; f\nB\necho on',
  'false || echo b; false && true || echo c; echo on',
  'if false && true; then echo a; elif ! true; then echo b; else echo c; fi; echo on',
  'while false && true; do :; done; until true && true\ndo :; done; echo on',
  'for x in false true; do $x && break; echo again; done; false && exit 1; echo on',
  'true && for ((i = 0; i < 2 && 1; i++)); do echo $i; done; echo on',
  'true && list=(a\nb); [[ a && -n b\n]] && echo "${list[@]}"; echo on',
  'true && case a in\n(b) ;;\na) true && echo a\n;;\nesac; echo on',
  'false && true & wait; true && cat <(echo a; echo b); echo on',
  'set +e; (exit 3) && true; echo $?',
  'true && cd / && x=1; echo $PWD $x;',
])('%j runs as it does in bash', (text) => {
  expect(outcomeOf(stopAtFailedLists(text))).toEqual({ ...outcomeOf(text), status: 0, stderr: '' });
});
