import { inLanguage, phrase, PhrasedError, type Language, type Phrase } from '../schemas/phrase.ts';
import { withoutSecrets } from '../schemas/secrets.ts';

const timeoutMs = 20_000;

export interface Mail {
  subject: Phrase;
  /** Plain text. */
  text: Phrase;
}

/** The operator's mail server, for Stellwerk's own mail. Workflows never send through it. */
export class Mailer {
  private readonly server: URL;

  constructor(
    smtpUrl: string,
    private readonly from: string,
  ) {
    this.server = new URL(smtpUrl);
  }

  /** Throws an error whose message members may see. */
  async send(address: string, language: Language, { subject, text }: Mail): Promise<void> {
    const { protocol, hostname, port, username, password } = this.server;
    const pass = decodeURIComponent(password);
    const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
    const { createTransport } = await import('nodemailer');
    const transport = createTransport({
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port) || undefined,
      secure: protocol === 'smtps:',
      requireTLS: pass !== '' && !isLocal,
      // A relay on this machine seldom has a certificate that anyone trusts.
      ignoreTLS: isLocal,
      auth: username ? { user: decodeURIComponent(username), pass } : undefined,
      connectionTimeout: timeoutMs,
      greetingTimeout: timeoutMs,
      socketTimeout: timeoutMs,
    });
    const headers = { 'Auto-Submitted': 'auto-generated', 'Content-Language': language };
    const to = { name: '', address };
    const mail = { subject: inLanguage(subject, language), text: inLanguage(text, language) };
    await transport.sendMail({ ...mail, to, from: this.from, headers }).catch((error: unknown) => {
      const cause = withoutSecrets((error as Error).message, [pass]).slice(0, 300);
      throw new PhrasedError(
        phrase(
          `The mail server did not take the mail: ${cause}`,
          `Der Mailserver hat die E-Mail nicht angenommen: ${cause}`,
        ),
      );
    });
  }
}
