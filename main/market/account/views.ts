/** What a person must see before entering the code. */
export interface Terms {
  termsVersion: string;
  privacyVersion: string;
  termsUrl: string;
  privacyUrl: string;
  notices: string[];
}

export type AccountStatus =
  | { linked: false }
  | {
      linked: true;
      email: string;
      label: string;
      termsVersion: string;
      /** The relay admits the key once this is `added`. */
      member: 'added' | 'pending' | 'unknown';
      marketing: 'subscribed' | 'unsubscribed' | 'none';
    };

export interface LinkRequest {
  email: string;
  /** Tells this key from others on the same email. */
  label: string;
  /** As they were shown. */
  terms: Pick<Terms, 'termsVersion' | 'privacyVersion'>;
}

export interface CodeSent {
  expiresInSecs: number;
  maxAttempts: number;
}

/** The link between the seat's key and an email on the hosted market (V2.20). */
export interface Account {
  terms(): Promise<Terms>;
  request(link: LinkRequest): Promise<CodeSent>;
  /** Accepts the Terms. */
  confirm(code: string, enteredBy?: 'human' | 'agent'): Promise<AccountStatus>;
  status(): Promise<AccountStatus>;
  /** From the store, without a call. */
  lastKnown(): AccountStatus | undefined;
  /** Resolves once the relay admits the key. Reconnect then. */
  awaitMembership(signal?: AbortSignal): Promise<AccountStatus>;
  setMarketing(enabled: boolean): Promise<AccountStatus>;
  termsAccepted(): boolean;
}
