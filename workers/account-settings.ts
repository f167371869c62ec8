import type { Logger } from 'pino';
import { resetPath, type AccountSettings } from '../domain/accounts/settings.ts';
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

export function accountSettingsOf(settings: Settings, log: Logger): AccountSettings {
  const [provider, mailer] = [providerOf(settings), mailerOf(settings)];
  if (!provider && !settings.STELLWERK_PASSWORDS)
    throw new SetupError(
      'With STELLWERK_PASSWORDS off, nobody could sign in. Set STELLWERK_OIDC_ISSUER too.',
    );
  const deliverReset = (to: string, url: string) => {
    const text = `Choose a new password here, within an hour:\n${url}\n\nIf you did not ask for this, ignore it. Your password stays as it is.`;
    mailer?.send({ to, subject: 'Reset your Stellwerk password', text }).catch((error: unknown) => {
      log.warn({ cause: String(error) }, 'A link to reset a password was not delivered.');
    });
  };
  const deliverVerification = async (to: string, url: string) => {
    const text = `Confirm that this email is yours, within a day:\n${url}\n\nIf you have made no account there, someone else has used your email. Take it from them by setting a new password:\n${settings.url}${resetPath}`;
    await mailer?.send({ to, subject: 'Verify your email for Stellwerk', text });
  };
  return {
    publicUrl: settings.url,
    secret: secretOf(settings),
    isSignUpOpen: settings.STELLWERK_OPEN_SIGN_UP,
    allowsPasswords: settings.STELLWERK_PASSWORDS,
    provider,
    deliverReset: mailer && deliverReset,
    deliverVerification: mailer && deliverVerification,
  };
}
