import { stripVTControlCharacters } from 'node:util';

/** Someone else's text as one short line that cannot steer a terminal or pass for another line. */
export function oneLine(text: string, longest = 300): string {
  const plain = stripVTControlCharacters(text.slice(0, longest * 4))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Cf}/gu, '')
    .trim();
  const characters = Array.from(plain);
  return characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : plain;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** To the cent, but a smaller sum keeps two digits, so that it never reads as nothing. */
export function dollars(usd: number): string {
  const digits = usd !== 0 && Math.abs(usd) < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return (usd || 0).toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
