import { invalid, Refusal } from '../errors.ts';

const taken = () =>
  new Refusal('conflict', 'An account with this email exists. Sign in, or reset its password.').coded(
    'email_taken',
  );
export const signedOut = () =>
  new Refusal('unauthenticated', 'Sign in first. An API key does not stand for an account.');
export const wrongPassword = () =>
  new Refusal('unauthenticated', 'The email or the password is wrong.').coded('wrong_password');
export const linkExpired = () =>
  new Refusal('not_found', 'This link was used or has expired. Ask for a new one.').coded('link_expired');

/** By better-auth's error codes. */
const refusals: Partial<Record<string, () => Refusal>> = {
  INVALID_EMAIL_OR_PASSWORD: wrongPassword,
  INVALID_PASSWORD: () =>
    invalid([{ path: 'currentPassword', message: 'is wrong' }]).coded('wrong_current_password'),
  CREDENTIAL_ACCOUNT_NOT_FOUND: () =>
    new Refusal('conflict', 'This account has no password. It signs in through a provider.'),
  INVALID_TOKEN: linkExpired,
  USER_ALREADY_EXISTS_USE_ANOTHER_EMAIL: taken,
  // The unique index refused the second of two at once.
  FAILED_TO_CREATE_USER: taken,
  PROVIDER_NOT_FOUND: () =>
    new Refusal(
      'conflict',
      "The sign-in provider cannot be reached. Try again, or tell Stellwerk's operator.",
    ).coded('provider_unreachable'),
  UNAUTHORIZED: signedOut,
  account_disabled: () =>
    new Refusal('forbidden', "This account is disabled. Ask Stellwerk's operator.").coded('account_disabled'),
};

export function refusalFor(error: unknown): Refusal | undefined {
  return refusals[(error as { body?: { code?: string } }).body?.code ?? '']?.();
}
