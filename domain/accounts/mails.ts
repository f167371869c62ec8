import { phrase } from '../../schemas/phrase.ts';
import type { Mail } from '../mailer.ts';
import { resetPath, verifyPath } from './settings.ts';

export function resetMail(publicUrl: string, token: string): Mail {
  const url = `${publicUrl}${resetPath}/${token}`;
  return {
    subject: phrase('Reset your Stellwerk password', 'Setzen Sie Ihr Passwort für Stellwerk zurück'),
    text: phrase(
      `Choose a new password here, within an hour:\n${url}\n\nIf you did not ask for this, ignore it. Your password stays as it is.`,
      `Wählen Sie hier innerhalb einer Stunde ein neues Passwort:\n${url}\n\nFalls Sie das nicht angefordert haben, ignorieren Sie diese E-Mail. Ihr Passwort bleibt dann unverändert.`,
    ),
  };
}

export function verificationMail(publicUrl: string, token: string): Mail {
  const [url, reset] = [`${publicUrl}${verifyPath}/${token}`, `${publicUrl}${resetPath}`];
  return {
    subject: phrase('Verify your email for Stellwerk', 'Bestätigen Sie Ihre E-Mail-Adresse für Stellwerk'),
    text: phrase(
      `Confirm that this email is yours, within a day:\n${url}\n\nIf you have made no account there, someone else has used your email. Take it from them by setting a new password:\n${reset}`,
      `Bestätigen Sie innerhalb eines Tages, dass diese Adresse Ihnen gehört:\n${url}\n\nFalls Sie bei Stellwerk kein Konto angelegt haben, hat jemand anderes Ihre Adresse benutzt. Mit einem neuen Passwort übernehmen Sie das Konto:\n${reset}`,
    ),
  };
}
