import { phrase } from '../../schemas/phrase.ts';
import { invalid, Refusal } from '../errors.ts';

const taken = () =>
  new Refusal(
    'conflict',
    phrase(
      'An account with this email exists. Sign in, or reset its password.',
      'Zu dieser Adresse gibt es ein Konto. Melden Sie sich an, oder setzen Sie das Passwort zurück.',
    ),
  ).coded('email_taken');
export const signedOut = () =>
  new Refusal(
    'unauthenticated',
    phrase(
      'Sign in first. An API key does not stand for an account.',
      'Sie sind nicht angemeldet. Laden Sie die Seite neu, und melden Sie sich an.',
    ),
  );
export const wrongPassword = () =>
  new Refusal(
    'unauthenticated',
    phrase('The email or the password is wrong.', 'Die E-Mail-Adresse oder das Passwort ist falsch.'),
  ).coded('wrong_password');
export const linkExpired = () =>
  new Refusal(
    'not_found',
    phrase(
      'This link was used or has expired. Ask for a new one.',
      'Dieser Link wurde schon benutzt oder gilt nicht mehr. Bitten Sie um einen neuen.',
    ),
  ).coded('link_expired');

/** By better-auth's error codes. */
const refusals: Partial<Record<string, () => Refusal>> = {
  INVALID_EMAIL_OR_PASSWORD: wrongPassword,
  INVALID_PASSWORD: () =>
    invalid([{ path: 'currentPassword', message: phrase('is wrong', 'ist falsch') }]).coded(
      'wrong_current_password',
    ),
  CREDENTIAL_ACCOUNT_NOT_FOUND: () =>
    new Refusal(
      'conflict',
      phrase(
        'This account has no password. It signs in through a provider.',
        'Dieses Konto hat kein Passwort. Die Anmeldung läuft über einen Anbieter.',
      ),
    ),
  INVALID_TOKEN: linkExpired,
  USER_ALREADY_EXISTS_USE_ANOTHER_EMAIL: taken,
  // The unique index refused the second of two at once.
  FAILED_TO_CREATE_USER: taken,
  PROVIDER_NOT_FOUND: () =>
    new Refusal(
      'conflict',
      phrase(
        "The sign-in provider cannot be reached. Try again, or tell Stellwerk's operator.",
        'Der Anbieter der Anmeldung ist nicht erreichbar. Versuchen Sie es erneut, oder wenden Sie sich an den Betreiber.',
      ),
    ).coded('provider_unreachable'),
  UNAUTHORIZED: signedOut,
  account_disabled: () =>
    new Refusal(
      'forbidden',
      phrase(
        "This account is disabled. Ask Stellwerk's operator.",
        'Dieses Konto ist gesperrt. Wenden Sie sich an den Betreiber.',
      ),
    ).coded('account_disabled'),
};

export function refusalFor(error: unknown): Refusal | undefined {
  return refusals[(error as { body?: { code?: string } }).body?.code ?? '']?.();
}
