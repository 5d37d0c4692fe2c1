// Tokens, invoices and addresses, as people paste them.
import { bech32 } from '@scure/base';
import { decode } from 'light-bolt11-decoder';
import { isLoopbackUrl } from '../platform/addresses.ts';
import { Problem } from '../platform/problem.ts';

export const LONGEST_PASTE = 500_000;
const LONGEST_INVOICE = 8000;
const DEFAULT_EXPIRY_SECS = 3600;

export interface Invoice {
  text: string;
  /** Absent when the payer is to choose. */
  msat?: number;
  paymentHash: string;
  expiresAt: number;
}

export type Payee = { invoice: Invoice } | { endpoint: URL; label: string };

/** Without the line breaks, invisible marks and quotes that mail and chat add. */
function bare(pasted: string, longest: number): string {
  if (pasted.length > longest) {
    throw new Problem(
      'paste_too_long',
      `That is over ${longest.toLocaleString('en-US')} characters.`,
    );
  }
  return pasted.replace(/[\s\p{Cf}"'`“”<>]/gu, '');
}

/** The part after `cashu` is base64, so its case counts. */
export function tidyToken(pasted: string): string {
  const found = /^(?:(?:web\+)?cashu:(?:\/\/)?|https:.*[#?&]token=)?cashu([ab])(.+)$/i.exec(
    bare(pasted, LONGEST_PASTE),
  );
  if (!found) {
    throw new Problem('token_invalid', 'That is not a Cashu token.', {
      fix: 'A token starts with cashuA or cashuB.',
    });
  }
  return `cashu${found[1]?.toUpperCase()}${found[2]}`;
}

export function readInvoice(text: string): Invoice {
  try {
    const { sections } = decode(text);
    const field = (name: string) => {
      const section = sections.find((one) => one.name === name);
      return section && 'value' in section ? (section.value as string | number) : undefined;
    };
    const paymentHash = field('payment_hash');
    if (typeof paymentHash !== 'string') throw new Error('It has no payment hash.');
    const expirySecs = Number(field('expiry') ?? DEFAULT_EXPIRY_SECS);
    const expiresAt = (Number(field('timestamp')) + expirySecs) * 1000;
    return { text, msat: Number(field('amount')) || undefined, paymentHash, expiresAt };
  } catch (cause) {
    const fix = 'Copy all of it again.';
    throw new Problem('invoice_invalid', 'That Lightning invoice is damaged.', { fix, cause });
  }
}

function webAddress(hostAndPath: string): URL | null {
  const url = URL.parse(`https://${hostAndPath}`);
  if (url && isLoopbackUrl(url)) url.protocol = 'http:';
  return url;
}

export function readDestination(pasted: string): Payee {
  // LUD-17. Its path is a URL's, so its case counts.
  const [, link] = /^(?:lightning:)?lnurlp:\/\/(.+)$/i.exec(bare(pasted, LONGEST_INVOICE)) ?? [];
  const linked = link && webAddress(link);
  if (linked) return { endpoint: linked, label: linked.host };
  const text = bare(pasted, LONGEST_INVOICE)
    .toLowerCase()
    .replace(/^(?:lightning:(?:\/\/)?|bitcoin:.*[?&]lightning=|⚡\uFE0F?)/u, '')
    .replace(/&.*/, '');
  const [, name, host] = /^([\w.+-]+)@([^@/?#\\]+)$/.exec(text) ?? [];
  const address = name && webAddress(`${host}/.well-known/lnurlp/${name}`);
  if (address) return { endpoint: address, label: text };
  if (/^ln(bc|tb)/.test(text)) return { invoice: readInvoice(text) };
  const words = text.startsWith('lnurl1') && bech32.decodeUnsafe(text, false)?.words;
  const bytes = words && bech32.fromWordsUnsafe(words);
  const endpoint = bytes && URL.parse(Buffer.from(bytes).toString());
  if (endpoint) return { endpoint, label: endpoint.host };
  throw new Problem('destination_invalid', 'That is not a Lightning invoice, address or LNURL.', {
    fix: 'An invoice starts with lnbc, and an address looks like name@example.com.',
  });
}
