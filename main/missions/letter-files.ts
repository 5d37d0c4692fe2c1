// Letters as JSON Lines: the stored bytes, one letter a line.
import { isUtf8 } from 'node:buffer';
import { createWriteStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { explainDiskError } from '../platform/files.ts';
import { messageOf, Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Store } from '../home/store/store.ts';
import { type Letter, letterId, sha256 } from './letter.ts';
import { asHead, fileLetter, findHead, isFiled, linesOf } from './letter-store.ts';
import { checkLetter, checkLink, refuseIf } from './letter-rules.ts';
import { findRecord, insertRecord, recordOf } from './records.ts';
import type { ImportReport, LetterView } from '../api/views/missions.ts';

const LARGEST_FILE_BYTES = 256 * 1024 * 1024;
const LONGEST_LINE = 1024 * 1024;
const LINES_PER_TURN = 200;

export function lettersAsText(store: Store): string {
  const missions = store.all<{ id: string }>('SELECT id FROM missions ORDER BY rowid');
  return missions.map(({ id }) => `${linesOf(store, id).join('\n')}\n`).join('');
}

export async function exportLetters(store: Store, file: string, ids?: string[]): Promise<number> {
  const missions =
    ids?.map((id) => recordOf(store, id)) ??
    store.all<{ id: string }>('SELECT id FROM missions ORDER BY rowid');
  let letters = 0;
  function* lines() {
    for (const { id } of missions) {
      const chain = linesOf(store, id);
      letters += chain.length;
      yield `${chain.join('\n')}\n`;
    }
  }
  await pipeline(lines, createWriteStream(file)).catch((error: unknown) => {
    const explained = explainDiskError(error, file);
    if (explained instanceof Problem) throw explained;
    throw new Problem('bad_file', `Cannot write the letters: ${messageOf(error)}.`);
  });
  return letters;
}

async function readText(file: string): Promise<string> {
  const found = await stat(file).catch((error: unknown) => {
    throw new Problem('bad_file', `Cannot read the letters: ${messageOf(error)}.`);
  });
  const name = basename(file);
  const fits = found.isFile() && found.size <= LARGEST_FILE_BYTES;
  refuseIf(!fits, 'bad_file', `${name} must be a file of at most 256 MiB.`);
  const bytes = await readFile(file);
  refuseIf(!isUtf8(bytes), 'bad_file', `${name} is not UTF-8 text.`);
  return new TextDecoder().decode(bytes);
}

/** Checks every line against the store and the lines before it, and writes nothing. */
async function readNewLetters(store: Store, file: string) {
  const { parseLetterLine } = await import('./letter-schema.ts');
  const heads = new Map<string, LetterView>();
  const fresh = new Map<string, { letter: Letter; line: string }>();
  let duplicates = 0;
  for (const [index, line] of (await readText(file)).split(/\r?\n/).entries()) {
    if (index % LINES_PER_TURN === 0) await nextTurn();
    if (!line.trim()) continue;
    try {
      refuseIf(line.length > LONGEST_LINE, 'bad_letter', 'It is longer than 1 MiB.');
      const letter = parseLetterLine(line);
      const digest = sha256(line);
      if (fresh.has(digest) || isFiled(store, letter, digest)) {
        duplicates++;
        continue;
      }
      const head = heads.get(letter.mission_id) ?? findHead(store, letter.mission_id);
      checkLetter(letter, head?.letter);
      checkLink(letter, head && asHead(head));
      refuseIf(
        (findRecord(store, letter.mission_id)?.kind ?? 'imported') !== 'imported',
        'foreign_letter',
        "A file cannot add to one of this seat's own missions.",
      );
      heads.set(letter.mission_id, { id: letterId(digest), digest, letter });
      fresh.set(digest, { letter, line });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw new Problem(error.code, `${basename(file)}, line ${index + 1}: ${error.message}`, {
        fix: 'Nothing was imported.',
      });
    }
  }
  return { letters: [...fresh.values()], missions: heads.size, duplicates };
}

export async function importLetters(store: Store, file: string): Promise<ImportReport> {
  const { letters, missions, duplicates } = await readNewLetters(store, file);
  for (let start = 0; start < letters.length; start += LINES_PER_TURN) {
    store.transaction(() => {
      for (const { letter, line } of letters.slice(start, start + LINES_PER_TURN)) {
        const { mission_id: id, brain_ref, block_id } = letter;
        const facts = { title: oneLine(`${brain_ref}: ${block_id}`, 120) };
        if (!findRecord(store, id))
          insertRecord(store, { id, kind: 'imported', facts, terms: null });
        fileLetter(store, letter, line);
      }
    });
    await nextTurn();
  }
  return { missions, letters: letters.length, duplicates };
}

/** Forgets one imported mission, or all of them. This seat's own letters are never removed. */
export function removeImported(store: Store, id?: string): number {
  const chosen = "SELECT id FROM missions WHERE kind = 'imported' AND id = coalesce(?, id)";
  return store.transaction(() => {
    const { length } = store.all(chosen, id ?? null);
    store.run(`DELETE FROM letters WHERE mission_id IN (${chosen})`, id ?? null);
    store.run(`DELETE FROM missions WHERE id IN (${chosen})`, id ?? null);
    store.changed('missions');
    return length;
  });
}
