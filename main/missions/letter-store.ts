import { Problem, type Reason, reasonOf } from '../platform/problem.ts';
import type { Store } from '../home/store/store.ts';
import { type Letter, letterId, sha256 } from './letter.ts';
import { checkLetter, checkLink, type Head, refuseIf } from './letter-rules.ts';
import type { LetterView } from '../api/views/missions.ts';

interface LetterRow {
  digest: string;
  line: string;
}

// An imported line keeps its own bytes, which may hold a null where ours would hold nothing.
function letterIn(line: string): Letter {
  const { mission } = JSON.parse(line, (_key, value: unknown) => value ?? undefined) as {
    mission: Letter;
  };
  return { ...mission, tokens_total: mission.tokens_total ?? 0 };
}

function viewOf({ digest, line }: LetterRow): LetterView {
  return { id: letterId(digest), digest, letter: letterIn(line) };
}

export function asHead({ id, letter }: LetterView): Head {
  return { id, seq: letter.mission_seq, phase: letter.phase };
}

function rowsOf(store: Store, missionId: string): LetterRow[] {
  return store.all('SELECT digest, line FROM letters WHERE mission_id = ? ORDER BY seq', missionId);
}

export function findHead(store: Store, missionId: string): LetterView | undefined {
  const sql = 'SELECT digest, line FROM letters WHERE mission_id = ? ORDER BY seq DESC LIMIT 1';
  const row = store.get<LetterRow>(sql, missionId);
  return row && viewOf(row);
}

export function headOf(store: Store, missionId: string): LetterView {
  const head = findHead(store, missionId);
  if (!head) throw new Problem('unknown_mission', `${missionId} has no letters.`);
  return head;
}

export function linesOf(store: Store, missionId: string): string[] {
  return rowsOf(store, missionId).map(({ line }) => line);
}

/** The letters as far as they can be read, and the first place where they were altered or lost. */
export function readChain(store: Store, missionId: string) {
  const letters: LetterView[] = [];
  let damage: Reason | undefined;
  for (const [index, row] of rowsOf(store, missionId).entries()) {
    const before = letters.at(-1);
    try {
      const view = viewOf(row);
      letters.push(view);
      refuseIf(sha256(row.line) !== row.digest, 'altered', 'It no longer matches its digest.');
      checkLink(view.letter, before && asHead(before));
    } catch (error) {
      const sentence = `Stored letter ${index + 1} is damaged. ${reasonOf(error).sentence}`;
      damage ??= { code: 'damaged_chain', sentence, fix: 'Import a backup of this seat.' };
    }
  }
  return { letters, damage };
}

/** Our own missions land only with their receipt. An imported chain tells of another store. */
function checkReceipt(store: Store, { mission_id, receipt }: Letter): void {
  const backed = store.get(
    `SELECT 1 FROM mission_receipts WHERE mission_id = :mission_id AND store_version = :version
     UNION SELECT 1 FROM missions WHERE id = :mission_id AND kind = 'imported'`,
    { mission_id, version: receipt?.store_version ?? 0 },
  );
  refuseIf(!backed, 'landed_law', 'The store holds no receipt for this landing.');
}

export function isFiled(
  store: Store,
  { mission_id, mission_seq }: Letter,
  digest: string,
): boolean {
  const sql = 'SELECT 1 FROM letters WHERE mission_id = ? AND seq = ? AND digest = ?';
  return store.get(sql, mission_id, mission_seq, digest) !== undefined;
}

/** Compare-and-swap on the head. `line` is the letter as it is stored. A refusal writes nothing. */
export function fileLetter(store: Store, letter: Letter, line: string) {
  const { mission_id: missionId, mission_seq: seq, phase } = letter;
  const digest = sha256(line);
  return store.transaction(() => {
    const head = findHead(store, missionId);
    checkLetter(letter, head?.letter);
    const deduped = isFiled(store, letter, digest);
    if (deduped) return { id: letterId(digest), deduped };
    checkLink(letter, head && asHead(head));
    if (phase === 'landed') checkReceipt(store, letter);
    store.run('INSERT INTO letters VALUES (?, ?, ?, ?)', missionId, seq, digest, line);
    store.run(
      "UPDATE missions SET phase = ?, on_top = ? AND kind != 'imported', updated_at = ? WHERE id = ?",
      phase,
      Number(phase === 'failed'),
      Date.parse(letter.updated_at) || 0,
      missionId,
    );
    store.changed('missions', missionId);
    return { id: letterId(digest), deduped };
  });
}

/** The part of the next letter that only continues the chain. */
export function following({ id, letter }: LetterView, now: number) {
  const { verdict: _verdict, gate: _gate, receipt_candidate: _candidate, ...kept } = letter;
  return {
    ...kept,
    mission_seq: letter.mission_seq + 1,
    prev_letter_id: id,
    updated_at: new Date(now).toISOString(),
  };
}
