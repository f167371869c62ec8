import { fingerprint } from '../../engine/fingerprint.ts';
import type { Mailer } from '../mailer.ts';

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
  mailer?: Mailer;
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
