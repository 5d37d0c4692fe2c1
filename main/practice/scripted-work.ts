// What the scripted agent makes of a prompt. It has no model: it knows one task by heart, and
// writes honest notes for any other.

export const SAMPLE_TASK =
  'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.';

export const SCRIPTED_LABEL = 'I am the scripted practice agent, not a model.';

export interface Work {
  intent: string;
  files: Record<string, string>;
  summary: string;
}

const SLUGIFY = String.raw`/** "Crème Brûlée, Twice!" becomes "creme-brulee-twice". */
export function slugify(text) {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
}
`;

const SLUGIFY_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slugify } from './slugify.mjs';

test('joins words with one dash', () => {
  assert.equal(slugify('  Hello,   World! '), 'hello-world');
});

test('drops accents', () => {
  assert.equal(slugify('Crème Brûlée'), 'creme-brulee');
});
`;

const ANSWER_MARKER = 'MAXPLAYER-ANSWER-V1';
const LISTED_FILES = 20;

export interface Folder {
  names: string[];
  /** What NOTES.md holds already. */
  notes: string;
}

export function planWork(prompt: string, { names, notes }: Folder): Work {
  const probe = /maxplayer-probe-[\d-]*\d/.exec(prompt);
  if (probe) {
    const files = { 'probe.txt': `${probe[0]}\n` };
    return { intent: 'Writing the marker.', files, summary: 'The marker is in probe.txt.' };
  }
  // The buyer's task comes first in a prompt.
  const task = prompt.trim().split('\n', 1).join('').trim().slice(0, 500);
  if (task.endsWith('?') && prompt.includes(ANSWER_MARKER)) {
    const answer = `${SCRIPTED_LABEL} A real agent would answer this here: ${task}`;
    return { intent: 'This needs no files.', files: {}, summary: `${ANSWER_MARKER}\n${answer}` };
  }
  if (/slugify/i.test(task) && !names.includes('slugify.mjs')) {
    return {
      intent: 'I will write the function, then its tests.',
      files: { 'slugify.mjs': SLUGIFY, 'slugify.test.mjs': SLUGIFY_TEST },
      summary: 'Added slugify.mjs and two tests. Run them with `node --test`.',
    };
  }
  const listing = names.slice(0, LISTED_FILES).map((name) => `- ${name}\n`);
  const found =
    listing.length > 0 ? `The folder held:\n\n${listing.join('')}` : 'The folder was empty.\n';
  const entry = `## Task\n\n> ${task}\n\n${SCRIPTED_LABEL} ${found}`;
  return {
    intent: 'I cannot solve a task, so I will record it and what I found.',
    files: { 'NOTES.md': notes ? `${notes}\n${entry}` : entry },
    summary: 'Wrote NOTES.md. Choose a real agent in Settings to have the task done.',
  };
}
