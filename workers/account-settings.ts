import type { AccountSettings } from '../domain/accounts/settings.ts';
import { Mailer } from '../domain/mailer.ts';
import { SetupError } from './embedded/errors.ts';
import { secretOf } from './secrets.ts';
import type { Settings } from './settings.ts';

export function mailerOf({ STELLWERK_SMTP_URL, STELLWERK_MAIL_FROM }: Settings): Mailer | undefined {
  if (!STELLWERK_SMTP_URL) return undefined;
  if (STELLWERK_MAIL_FROM) return new Mailer(STELLWERK_SMTP_URL, STELLWERK_MAIL_FROM);
  throw new SetupError(
    'With STELLWERK_SMTP_URL, set STELLWERK_MAIL_FROM too, such as stellwerk@example.com.',
  );
}

function providerOf(settings: Settings): AccountSettings['provider'] {
  const { STELLWERK_OIDC_ISSUER: issuer, STELLWERK_OIDC_CLIENT_ID: clientId } = settings;
  if (!issuer && !clientId) return undefined;
  if (!issuer || !clientId)
    throw new SetupError('Set both STELLWERK_OIDC_ISSUER and STELLWERK_OIDC_CLIENT_ID, or neither.');
  return {
    name: settings.STELLWERK_OIDC_NAME ?? new URL(issuer).hostname,
    issuer: issuer.replace(/\/*(\.well-known\/openid-configuration)?$/, ''),
    clientId,
    clientSecret: settings.STELLWERK_OIDC_CLIENT_SECRET,
  };
}

export function accountSettingsOf(settings: Settings): AccountSettings {
  const [provider, mailer] = [providerOf(settings), mailerOf(settings)];
  if (!provider && !settings.STELLWERK_PASSWORDS)
    throw new SetupError(
      'With STELLWERK_PASSWORDS off, nobody could sign in. Set STELLWERK_OIDC_ISSUER too.',
    );
  return {
    publicUrl: settings.url,
    secret: secretOf(settings),
    isSignUpOpen: settings.STELLWERK_OPEN_SIGN_UP,
    allowsPasswords: settings.STELLWERK_PASSWORDS,
    provider,
    mailer,
  };
}
