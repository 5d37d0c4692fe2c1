import { expect, test } from 'vitest';
import { runnerFrom, textsOf } from './runner-form.ts';

const stored = (gate_command) => ({
  id: 'r',
  capability: 'build-runner',
  agent: 'claude',
  gate_command,
  workspace_allowlist: ['/code'],
  timeout_secs: 60,
});

test('an argv that is left alone stays one, and one that was meant for a shell becomes a line', () => {
  const saved = (argv) => runnerFrom({ ...textsOf(stored(argv)), id: 'renamed' }, stored(argv));
  expect(saved(['grep', '$a b', '*'])).toMatchObject({ gate_command: ['grep', '$a b', '*'] });
  expect(saved(['npm', 'ci', '&&', 'echo', '$a b'])).toMatchObject({
    gate: "npm ci && echo '$a b'",
    gate_command: [],
  });
});

test('variables are taken as a .env file has them, and a line with no name is refused', () => {
  const from = (env) => runnerFrom({ ...textsOf(undefined), env }, undefined).env;
  expect(from('# test\r\nexport A="x y"\r\n\r\nB = c=d\r\nC=')).toEqual({
    A: 'x y',
    B: 'c=d',
    C: '',
  });
  expect(() => from('A=1\njust words')).toThrow('Variable 2');
});
