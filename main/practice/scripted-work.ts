// What the scripted agent makes of a prompt. It has no model: it knows one task by heart, and
// writes honest notes for any other.

export const SAMPLE_TASK =
  'Write a slugify(text) function in JavaScript that turns a title into a URL slug, with tests.';

const SAMPLE_REPLIES = [
  'Long slugs break our links, so limit their length.',
  'At most 40 characters.',
];

/** What the demo's buyer says to ask for a turn from the second on. */
export function sampleReply(turn: number): string {
  return SAMPLE_REPLIES[turn - 2] ?? `Add a note that this is turn ${turn}.`;
}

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
const QUESTION_MARKER = 'MAXPLAYER-NEEDS-INPUT-V1';
const LISTED_FILES = 20;

export interface Folder {
  names: string[];
  /** What NOTES.md holds already. */
  notes: string;
}

/** It knows one follow-up too, and asks for the number if the buyer gave none. */
function limitSlugs(task: string, mayAsk: boolean): Work | undefined {
  const length = /(\d+) characters/.exec(task)?.[1];
  if (length) {
    const limited = SLUGIFY.replace(/\.replace\(\/\^-/, `.slice(0, ${length})\n    $&`);
    const summary = `A slug now has at most ${length} characters.`;
    return { intent: 'I will cut the slug short.', files: { 'slugify.mjs': limited }, summary };
  }
  if (!mayAsk || !/limit|length/i.test(task)) return undefined;
  const summary = `${QUESTION_MARKER}\nHow many characters may a slug have?`;
  return { intent: 'Only the buyer knows the limit.', files: {}, summary };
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
  const mayAsk = prompt.includes(QUESTION_MARKER) && prompt.includes(ANSWER_MARKER);
  const limiting = names.includes('slugify.mjs') && limitSlugs(task, mayAsk);
  if (limiting) return limiting;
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
