import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sharedJson } from '../../e2e/support/needs.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { Problem, reasonOf } from '../platform/problem.ts';
import { Store } from '../home/store/store.ts';
import { listMissions, missionDetail } from './cards.ts';
import { letterId, letterLine, PHASES, sha256 } from './letter.ts';
import { fileLetter, linesOf } from './letter-store.ts';
import { exportLetters, importLetters } from './letter-files.ts';
import { checkLetter } from './letter-rules.ts';
import { parseLetterLine } from './letter-schema.ts';
import { checkEvidence } from './receipt-rules.ts';
import { insertRecord } from './records.ts';

const ID = 'msn_00000000abcd';
const GATE = { command: 'make test', exit_status: 0, artifact_hash: 'sha256:1' };
const FIRST = {
  schema: 'm1nd-mission-letter-v0',
  mission_id: ID,
  mission_seq: 1,
  block_id: 'sb_one',
  brain_ref: 'café',
  seat: 'hand',
  capability: 'build-runner',
  phase: 'judging',
  tokens_total: 0,
  started_at: '2026-01-01T00:00:00Z',
  updated_at: '2026-01-01T00:00:00Z',
};
const EVIDENCE = {
  command: 'make test',
  cwd: '.',
  exit_status: 0,
  started_at: '2026-01-01T00:00:00.000Z',
  ended_at: '2026-01-01T00:00:00.001Z',
  artifact_hash: 'sha256:1',
  evidence_refs: ['gate://x'],
};

function newStore() {
  const store = new Store(join(tempDir(), 'store'));
  onTestFinished(() => store.close());
  return store;
}

function codeOf(action) {
  try {
    action();
    return 'accepted';
  } catch (error) {
    return reasonOf(error).code;
  }
}

function chain(...phases) {
  let prev_letter_id;
  return phases.map((phase, index) => {
    const gate = phase === 'merge_wait' ? GATE : undefined;
    const receipt = phase === 'landed' ? { imported: true, store_version: 1 } : undefined;
    const letter = { ...FIRST, mission_seq: index + 1, prev_letter_id, phase, gate, receipt };
    const line = letterLine('tester', letter);
    prev_letter_id = letterId(sha256(line));
    return { letter, line };
  });
}

function fileAll(store, letters) {
  return letters.map(({ letter, line }) => fileLetter(store, letter, line));
}

function saved(text) {
  const file = join(tempDir(), 'letters.jsonl');
  writeFileSync(file, text);
  return file;
}

const textOf = (letters) => letters.map(({ line }) => `${line}\n`).join('');
const vectors = sharedJson('letters.json')?.letters;

describe.skipIf(!vectors)("m1nd's own letters", () => {
  test('each parses, passes and is written back with the same members in the same order', () => {
    for (const { letter } of vectors) {
      const parsed = parseLetterLine(letterLine('a', letter));
      checkLetter(parsed);
      expect(JSON.stringify(parsed)).toBe(JSON.stringify(letter));
    }
  });

  test('the id vectors are reproduced from members in any order, and form a chain', () => {
    const store = newStore();
    const withIds = vectors.filter((vector) => vector.id_vector);
    expect(withIds).toHaveLength(2);
    for (const { letter, id_vector } of withIds) {
      const reversed = Object.fromEntries(Object.entries(letter).reverse());
      const line = letterLine(id_vector.agent_id, reversed);
      expect(line).toBe(id_vector.line);
      expect(fileLetter(store, letter, line).id).toBe(id_vector.letter_id);
    }
  });

  test('the candidate with no folder or times is refused at import', () => {
    const { receipt_candidate } = vectors[1].letter;
    expect(codeOf(() => checkEvidence(receipt_candidate, Date.now()))).toBe('incomplete_evidence');
  });
});

describe('validation', () => {
  const candidate = (evidence) => ({ evidence: { ...EVIDENCE, ...evidence } });

  test.each([
    ['brain_mismatch', { brain_ref: 'other', block_id: 'sb_other', schema: 'v9' }],
    ['unknown_block', { block_id: 'sb_other', schema: 'v9' }],
    ['accepted', { block_id: 'sb_other', synthetic: true }],
    ['schema_mismatch', { schema: 'v9', mission_id: 'x' }],
    ['invalid_mission_id', { mission_id: 'msn_123', mission_seq: 0 }],
    ['accepted', { mission_id: 'msn_00000000ABCD' }],
    ['invalid_mission_seq', { mission_seq: 0, phase: 'merge_wait' }],
    ['invalid_phase', { phase: 'executing', verdict: { decision: 'APPROVE', gist: '' } }],
    ['invalid_phase', { phase: 'merge_wait' }],
    ['invalid_phase', { phase: 'archived', receipt: { imported: true, store_version: 1 } }],
    ['incomplete_evidence', { phase: 'merge_wait', gate: { ...GATE, command: ' ' } }],
    ['landed_law', { phase: 'landed', gate: { ...GATE, artifact_hash: '' } }],
    ['landed_law', { phase: 'landed', receipt: { imported: true, store_version: 0 } }],
    ['incomplete_evidence', { gate: { ...GATE, artifact_hash: ' ' } }],
    ['incomplete_evidence', { receipt_candidate: candidate({ evidence_refs: [] }) }],
  ])('%s for %j', (code, change) => {
    expect(codeOf(() => checkLetter({ ...FIRST, ...change }, FIRST))).toBe(code);
  });

  test.each(['/srv/a', ' ~/a', '\\\\host\\a', 'C:\\a', 'd:/a'])(
    'brain_ref %s is a path',
    (path) => {
      expect(codeOf(() => checkLetter({ ...FIRST, brain_ref: path }))).toBe('host_path');
    },
  );

  test.each([
    ['accepted', {}],
    ['host_path', { cwd: 'a/../..' }],
    ['host_path', { cwd: '~/a' }],
    ['incomplete_evidence', { command: undefined }],
    ['invalid_window', { ended_at: EVIDENCE.started_at }],
    ['invalid_window', { ended_at: '2025-12-31T23:59:59Z' }],
    ['invalid_window', { ended_at: '2026-01-02T00:00:01Z' }],
    ['invalid_window', { started_at: '2026-03-01T00:00:00Z', ended_at: '2026-03-01T00:00:01Z' }],
    ['invalid_window', { ended_at: 'soon' }],
  ])('an import gives %s for evidence with %j', (code, change) => {
    const offered = { type: 'test', ...candidate(change) };
    expect(codeOf(() => checkEvidence(offered, Date.parse('2026-02-01')))).toBe(code);
  });
});

describe('the chain', () => {
  test('a repeat is deduplicated, and a rival for the same head writes nothing', () => {
    const store = newStore();
    const ours = chain('judging', 'executing');
    fileAll(store, ours);
    expect(fileAll(store, ours).map(({ deduped }) => deduped)).toEqual([true, true]);
    expect(codeOf(() => fileAll(store, chain('judging', 'failed')))).toBe('stale_head');
    expect(linesOf(store, ID)).toEqual(ours.map(({ line }) => line));
  });

  test('it needs a stored receipt, a green gate and a legal step', () => {
    const upToWait = ['judging', 'executing', 'gate', 'merge_wait'];
    const attempt = (...phases) => codeOf(() => fileAll(newStore(), chain(...phases)));
    expect(attempt(...upToWait, 'landed')).toBe('landed_law');
    expect(attempt('executing')).toBe('invalid_transition');
    expect(attempt('judging', 'merge_wait')).toBe('invalid_transition');
    expect(attempt('judging', 'executing', 'archived')).toBe('invalid_transition');
    for (const phase of PHASES) {
      expect(attempt('judging', 'failed', phase)).toBe('invalid_transition');
      expect(attempt(...upToWait, 'archived', phase)).toBe('invalid_transition');
    }
    const red = { ...FIRST, phase: 'merge_wait', gate: { ...GATE, exit_status: 1 } };
    expect(codeOf(() => checkLetter(red))).toBe('red_gate');
  });

  test.each([
    ["UPDATE letters SET line = replace(line, 'sb_one', 'sb_two') WHERE seq = 2", 'digest'],
    ["UPDATE letters SET line = '{' WHERE seq = 2", 'JSON'],
    ['DELETE FROM letters WHERE seq = 2', 'chain is broken'],
  ])('damage is reported after %s', async (sql, cause) => {
    const store = newStore();
    const letters = chain('judging', 'executing', 'failed');
    await importLetters(store, saved(textOf(letters)));
    const whole = missionDetail({ store }, ID);
    expect(whole.damage).toBeUndefined();
    expect(whole.letters.map(({ digest }) => digest)).toEqual(
      letters.map(({ line }) => sha256(line)),
    );
    store.run(sql);
    expect(missionDetail({ store }, ID).damage.sentence).toMatch(RegExp(`letter 2 .*${cause}`));
  });
});

describe('JSON Lines', () => {
  const letters = chain('judging', 'executing', 'merge_wait', 'landed');

  test('a file with a byte-order mark, CRLF and blank lines comes back as the clean one', async () => {
    const store = newStore();
    const file = saved(`\uFEFF${textOf(letters).replaceAll('\n', '\r\n\r\n')}`);
    expect(await importLetters(store, file)).toEqual({ missions: 1, letters: 4, duplicates: 0 });
    expect(await importLetters(store, file)).toEqual({ missions: 0, letters: 0, duplicates: 4 });
    expect(await exportLetters(store, file)).toBe(4);
    expect(readFileSync(file, 'utf8')).toBe(textOf(letters));
    expect(listMissions({ store }).cards).toMatchObject([
      { kind: 'imported', actions: ['remove'] },
    ]);
  });

  test('nulls are read as absent, and the id is that of the bytes as given', async () => {
    const store = newStore();
    const line = letters[0].line.replace('"block_id"', '"prev_letter_id": null, "block_id"');
    await importLetters(store, saved(line));
    const { letters: read, damage } = missionDetail({ store }, ID);
    expect(read).toEqual([{ id: letterId(sha256(line)), digest: sha256(line), letter: FIRST }]);
    expect(damage).toBeUndefined();
  });

  test.each([
    [textOf([letters[0], letters[2]]), /line 2: The chain is broken/],
    [textOf(letters).replace('executing', 'review'), /line 2: review cannot follow judging/],
    [textOf(letters).replace('tester', 'forger'), /line 2: The chain is broken/],
    [textOf(letters).slice(0, -20), /line 4: It is not JSON/],
    [textOf(letters).replace('"command"', '"x":1,"command"'), /line 3: mission.gate.x is not part/],
    [Buffer.from(textOf(letters), 'utf16le'), /not UTF-8/],
  ])(
    'a broken file %# is reported with its line, and nothing is imported',
    async (text, message) => {
      const store = newStore();
      await expect(importLetters(store, saved(text))).rejects.toThrow(message);
      expect(listMissions({ store }).total).toBe(0);
    },
  );

  test("a file cannot land one of the seat's own missions", async () => {
    const store = newStore();
    insertRecord(store, { id: ID, kind: 'local', facts: { title: 'Ours' }, terms: {} });
    fileAll(store, letters.slice(0, 3));
    const attempt = importLetters(store, saved(textOf(letters)));
    await expect(attempt).rejects.toMatchObject({ code: 'foreign_letter' });
    expect(linesOf(store, ID)).toHaveLength(3);
  });

  test('a mangled line gives a letter or a Problem, and nothing else', async () => {
    const { line } = letters[2];
    const patch = fc.oneof(fc.string(), fc.json(), fc.constant('['.repeat(50_000)));
    const property = fc.property(fc.nat(line.length), fc.nat(30), patch, (at, cut, text) => {
      let result;
      try {
        result = parseLetterLine(line.slice(0, at) + text + line.slice(at + cut));
        checkLetter(result);
      } catch (error) {
        result = error;
      }
      expect(result instanceof Problem || result.schema === FIRST.schema).toBe(true);
    });
    await fc.assert(property, { seed: 5, numRuns: 500 });
  });
});
