import { decode } from 'nostr-tools/nip19';

// Further words would hardly narrow a search, and each is another pass over every task.
const MOST_WORDS = 12;

/** A GLOB for a key or an id: its beginning, its npub, or as screens shorten it (`ab12cd…34ef56`). */
function keyPattern(word: string): string {
  const [, start, end = ''] = /^([\da-f]{6,64})(?:(?:…|\.\.\.)([\da-f]*))?$/i.exec(word) ?? [];
  if (start) return `${start}*${end}`.toLowerCase();
  try {
    const { type, data } = decode(word.replace(/^nostr:/, ''));
    return type === 'npub' ? data : '';
  } catch {
    return '';
  }
}

/**
 * Conditions on `offers`, with their values. Each word must be found, literally and in any order:
 * in the task, in the buyer's name or key, or in the offer's id.
 */
export function searchConditions(search = '') {
  const words = [...new Set(search.split(/\s+/).filter(Boolean))].slice(0, MOST_WORDS);
  const values: Record<string, string> = {};
  const conditions = words.map((word, n) => {
    values[`text${n}`] = `%${word.replace(/[\\%_]/g, '\\$&')}%`;
    values[`key${n}`] = keyPattern(word);
    const holdsWord = `LIKE :text${n} ESCAPE '\\'`;
    return `AND (title ${holdsWord} OR id GLOB :key${n} OR buyer GLOB :key${n}
      OR buyer IN (SELECT pubkey FROM profiles WHERE name ${holdsWord})
      OR body ->> '$.brief.task' ${holdsWord})`;
  });
  return { sql: conditions.join(' '), values };
}
