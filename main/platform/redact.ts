import { homedir } from 'node:os';

const SECRET_SHAPES: [RegExp, string][] = [
  [/\bnsec1[a-z0-9]{20,}/gi, '[key]'],
  [/\bcashu[AB][\w+/=-]{20,}/g, '[ecash]'],
  [/\bln(?:bc|tb)[a-z0-9]{40,}/gi, '[invoice]'],
  [/\b(?:sk|pk|key|ghp|gho|github_pat|xox[abp])[-_][\w-]{16,}/g, '[api key]'],
  [/\b(Bearer|Basic|Nostr) [\w.+/=-]{20,}/g, '$1 [token]'],
  [/(?<=:\/\/)[^\s/@]+@/g, ''],
];
const SECRET_VARIABLE = /KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE/i;
// Anything shorter would blank out ordinary words.
const SHORTEST_SECRET = 8;

export type Redact = (text: string) => string;

/**
 * Removes secrets, by shape and by value, and replaces folders with their labels. The values of
 * secret-looking variables and the operator's home folder are always included.
 */
export function createRedactor(
  known: { secrets?: string[]; folders?: Record<string, string> } = {},
): Redact {
  const inherited = Object.entries(process.env).flatMap(([name, value]) =>
    value && SECRET_VARIABLE.test(name) ? [value] : [],
  );
  const secrets = [...(known.secrets ?? []), ...inherited]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .map((secret) => [secret, '[secret]'] as const);
  const folders = Object.entries({ [homedir()]: '~', ...known.folders }).filter(
    ([folder]) => folder.length > 1,
  );
  const literals = [...secrets, ...folders].sort(([a], [b]) => b.length - a.length);

  return (text) => {
    for (const [literal, label] of literals) text = text.replaceAll(literal, label);
    for (const [shape, label] of SECRET_SHAPES) text = text.replace(shape, label);
    return text;
  };
}
