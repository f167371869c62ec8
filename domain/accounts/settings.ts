import { fingerprint } from '../../engine/fingerprint.ts';

interface OpenIdProvider {
  name: string;
  issuer: string;
  clientId: string;
  clientSecret?: string;
}

export interface AccountSettings {
  publicUrl: string;
  secret: string;
  isSignUpOpen: boolean;
  allowsPasswords: boolean;
  provider?: OpenIdProvider;
  /** Is not waited for, so that the time of an answer does not tell whether an account exists. */
  deliverReset?: (email: string, url: string) => void;
  deliverVerification?: (email: string, url: string) => Promise<void>;
}

export const authPath = '/auth';
export const resetPath = '/reset';
export const verifyPath = '/verify';

/** Carries an invitation to the provider and back. */
export const invitationCookie = 'stellwerk.invitation';

/** Another issuer's subjects are other people, even under the same ids. */
export function providerIdOf({ issuer }: OpenIdProvider): string {
  return `oidc-${fingerprint(issuer)}`;
}
