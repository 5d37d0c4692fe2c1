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
