// The steps of `boxseat link`, for a person at a terminal or for a script.
import { explain, Problem, reasonOf } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { AccountStatus, CodeSent, Terms } from '../api/views/account.ts';

const DEFAULT_LABEL = 'Boxseat';
const WORTH_ANOTHER_TRY = ['wrong_code', 'malformed_code'];

export interface LinkFlags {
  email?: string;
  label?: string;
  code?: string;
  enteredBy?: 'human' | 'agent';
  productNews?: 'on' | 'off';
  status?: boolean;
}

export interface Account {
  status(): Promise<AccountStatus>;
  terms(): Promise<Terms>;
  request(link: { email: string; label: string; terms: Terms }): Promise<CodeSent>;
  confirm(code: string, enteredBy: 'human' | 'agent'): Promise<AccountStatus>;
  awaitMembership(): Promise<AccountStatus>;
  setMarketing(enabled: boolean): Promise<AccountStatus>;
}

export interface Terminal {
  note(text: string): void;
  print(value: unknown, text: string): void;
  /** Absent when nobody is there to answer. */
  ask?: (question: string) => Promise<string>;
}

function termsText({ notices, termsUrl, privacyUrl }: Terms): string {
  return [...notices, `Terms: ${termsUrl}`, `Privacy notice: ${privacyUrl}`].join('\n');
}

function report(terminal: Terminal, status: AccountStatus): void {
  if (!status.linked) {
    terminal.print({ status: 'not_linked' }, 'This key is not linked. Run `boxseat link`.');
    return;
  }
  const { email, label, termsVersion, member, marketing } = status;
  const lines = [
    `Linked to ${email} as "${label}".`,
    member === 'added' ? 'The relay admits this key.' : 'The relay has not yet admitted this key.',
    marketing === 'subscribed'
      ? 'Product news is on. To stop it: boxseat link --product-news off'
      : 'Product news is off.',
  ];
  const fields = { email, label, terms_version: termsVersion, relay_member: member, marketing };
  terminal.print({ status: 'linked', ...fields }, lines.join('\n'));
}

async function askForCode(account: Account, terminal: Terminal, ask: Required<Terminal>['ask']) {
  for (;;) {
    try {
      return await account.confirm(await ask('Code: '), 'human');
    } catch (error) {
      const reason = reasonOf(error);
      if (!WORTH_ANOTHER_TRY.includes(reason.code)) throw error;
      terminal.note(explain(reason));
    }
  }
}

/** Undefined when the code is to be entered by a second command. */
async function startLink(account: Account, flags: LinkFlags, terminal: Terminal) {
  const { ask } = terminal;
  const email = flags.email ?? (await ask?.('Email: '));
  if (email === undefined) {
    const fix = 'Run `boxseat link --email <address>`, then `boxseat link --code <code>`.';
    throw new Problem('usage', 'This key is not linked, and no email was given.', { fix });
  }
  const terms = await account.terms();
  const sent = await account.request({ email, label: flags.label ?? DEFAULT_LABEL, terms });
  const lasts = count(Math.round(sent.expiresInSecs / 60), 'minute');
  const text = `A code is on its way. It lasts ${lasts}.\n\n${termsText(terms)}\n`;
  if (ask) {
    terminal.note(text);
    return askForCode(account, terminal, ask);
  }
  const value = {
    status: 'code_sent',
    expires_in_secs: sent.expiresInSecs,
    max_attempts: sent.maxAttempts,
    terms_url: terms.termsUrl,
    privacy_url: terms.privacyUrl,
    notices: terms.notices,
  };
  terminal.print(value, `${text}\nTo accept, run: boxseat link --code <code>`);
  return undefined;
}

async function reachLink(account: Account, flags: LinkFlags, terminal: Terminal) {
  if (flags.code !== undefined) {
    return account.confirm(flags.code, flags.enteredBy ?? (terminal.ask ? 'human' : 'agent'));
  }
  const status = await account.status();
  const email = flags.email?.trim().toLowerCase();
  const settled = status.linked && (!email || email === status.email.toLowerCase());
  if (settled || (flags.productNews && !email)) return status;
  return startLink(account, flags, terminal);
}

export async function runLink(
  account: Account,
  flags: LinkFlags,
  terminal: Terminal,
): Promise<void> {
  if (flags.status) return report(terminal, await account.status());
  let status = await reachLink(account, flags, terminal);
  if (!status) {
    if (flags.productNews) terminal.note('Give --product-news again, together with --code.');
    return;
  }
  if (flags.productNews) status = await account.setMarketing(flags.productNews === 'on');
  if (status.linked && status.member !== 'added') {
    terminal.note('Linked. Waiting for the relay to admit this key…');
    status = await account.awaitMembership();
  }
  report(terminal, status);
}
