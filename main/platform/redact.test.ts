import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { createLog } from './log.ts';
import { createRedactor } from './redact.ts';

const redact = createRedactor({ secrets: ['f00d'.repeat(16)], folders: { '/srv/seat': '<home>' } });

test.each([
  [`key ${'f00d'.repeat(16)}`, 'key [secret]'],
  [`nsec1${'q'.repeat(58)}`, '[key]'],
  [`got cashuB${'o2Ft'.repeat(10)}.`, 'got [ecash].'],
  [`LNBC1${'P'.repeat(80)}`, '[invoice]'],
  [`sk-ant-api03-${'x'.repeat(30)}`, '[api key]'],
  [`Authorization: Nostr ${'eyJ'.repeat(20)}`, 'Authorization: Nostr [token]'],
  ['https://me:hunter2@git.example/a', 'https://git.example/a'],
  [`/srv/seat/key and ${homedir()}/notes`, '<home>/key and ~/notes'],
])('redacts %s', (text, expected) => {
  expect(redact(text)).toBe(expected);
});

test("a stranger's text cannot forge a log line or steer the terminal", () => {
  const lines = [];
  createLog(redact, [(line) => lines.push(line)]).info('a\n2026 info Paid\u001b[2J\u202e!');
  expect(lines).toEqual([expect.stringMatching(/^\S+ info a 2026 info Paid!\n$/)]);
});
