import { Readable } from 'node:stream';
import SMTPConnection, {
  type SMTPConnectionEnvelope,
  type SMTPConnectionSendInfo,
  type SMTPError,
} from 'nodemailer/lib/smtp-connection';
import { de, en, mapPhrase, phrase, PhrasedError, phraseOf, verbatim } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { GuardedClient } from '../http/client.ts';
import { isTlsFailure, loginOf, senderOf, tlsFault, tlsOptionsOf, type MailAccount } from './account.ts';

export interface Delivery {
  accepted: string[];
  refused: { address: string; reason: string }[];
}

/** A connection that has signed in and can send one mail. */
export class Smtp {
  private constructor(
    private readonly connection: SMTPConnection,
    private readonly sender: string,
    /** Ends the connection at once, dropping what it has not yet written. */
    readonly close: () => void,
  ) {}

  /** Every fault that this throws means that nothing was sent. */
  static async open(account: MailAccount, http: GuardedClient, timeoutMs: number): Promise<Smtp> {
    const { smtpHost: host, smtpPort: port, smtpSecurity = port === 465 ? 'tls' : 'starttls' } = account;
    if (!host)
      throw new ToolFault(
        'refused',
        phrase(
          'the connection has no smtpHost, so it cannot send mail',
          'Die Verbindung hat keinen SMTP-Server und kann daher keine E-Mails senden',
        ),
      );
    const socket = await http.connect(host, port, timeoutMs);
    const connection = new SMTPConnection({
      connection: socket,
      host,
      port,
      secure: smtpSecurity === 'tls',
      requireTLS: smtpSecurity === 'starttls',
      ignoreTLS: smtpSecurity === 'none',
      tls: tlsOptionsOf(account, host),
      socketCloseTimeout: 0,
    });
    const smtp = new Smtp(connection, senderOf(account).address, () => {
      connection.close();
      socket.destroy();
    });
    try {
      await smtp.step(timeoutMs, (done) =>
        connection.connect((error) =>
          error || !connection.allowsAuth ? done(error) : connection.login(loginOf(account), done),
        ),
      );
      return smtp;
    } catch (error) {
      smtp.close();
      throw signInFault(error as SMTPError, host);
    }
  }

  /**
   * A server can only take a mail once its last line has come. So a failure before that line, and a refusal
   * in answer to it, mean that nobody got the mail. Only silence after that line leaves a doubt.
   */
  async send(to: string[], message: Buffer, partial: boolean, timeoutMs: number): Promise<Delivery> {
    // The library notes the answer for each recipient in here, before it reads the message.
    const envelope: Partial<SMTPConnectionEnvelope> = { from: this.sender, to, size: message.length };
    const body = new Readable({
      read() {
        if (envelope.rejected?.length && !partial) {
          this.destroy(new Error('A recipient was refused'));
        } else {
          this.push(message);
          this.push(null);
        }
      },
    });
    try {
      const { accepted, rejectedErrors = [] } = await this.step<SMTPConnectionSendInfo>(timeoutMs, (done) =>
        this.connection.send(envelope, body, done),
      );
      return { accepted, refused: rejectedErrors.map(refusalOf) };
    } catch (error) {
      throw body.readableEnded
        ? faultAfterMessage(error as SMTPError)
        : faultBeforeMessage(
            error as SMTPError,
            partial && envelope.accepted?.length ? [] : envelope.rejectedErrors,
          );
    } finally {
      this.close();
    }
  }

  /** The library reports a failure to the callback, as an event, or only by ending. */
  private step<T>(
    timeoutMs: number,
    work: (done: (error?: Error | null, value?: T) => void) => void,
  ): Promise<T> {
    let timer: NodeJS.Timeout;
    return new Promise<T>((resolve, reject) => {
      timer = setTimeout(
        () =>
          reject(
            new PhrasedError(
              phrase(
                `no answer came within ${timeoutMs / 1000} s`,
                `Innerhalb von ${(timeoutMs / 1000).toLocaleString('de')} s kam keine Antwort`,
              ),
            ),
          ),
        timeoutMs,
      );
      this.connection.on('error', reject);
      this.connection.once('end', () =>
        setImmediate(() =>
          reject(new PhrasedError(phrase('the connection was closed', 'Die Verbindung wurde beendet'))),
        ),
      );
      work((error, value) => (error ? reject(error) : resolve(value as T)));
    }).finally(() => clearTimeout(timer));
  }
}

const isFinal = ({ responseCode = 0 }: SMTPError) => responseCode >= 500;
const said = (error: SMTPError) =>
  mapPhrase(error.response === undefined ? phraseOf(error) : verbatim(error.response), (text) =>
    text.slice(0, 500),
  );
const refusalOf = (error: SMTPError) => ({ address: error.recipient ?? '', reason: en(said(error)) });

function signInFault(error: SMTPError, host: string): ToolFault {
  if (isTlsFailure(error.originalCode) || (error.command === 'STARTTLS' && isFinal(error))) {
    return tlsFault(host, error.message);
  }
  if (error.code === 'EAUTH' && isFinal(error)) {
    return new ToolFault(
      'unauthorized',
      phrase(
        `${host} refused the user name or password: ${en(said(error))}`,
        `${host} hat den Benutzernamen oder das Passwort abgelehnt: ${de(said(error))}`,
      ),
    );
  }
  return new ToolFault(
    isFinal(error) ? 'refused' : 'busy',
    phrase(
      `could not sign in at ${host}: ${en(said(error))}`,
      `Die Anmeldung bei ${host} ist fehlgeschlagen: ${de(said(error))}`,
    ),
  );
}

function faultBeforeMessage(error: SMTPError, refusals: SMTPError[] = []): ToolFault {
  if (refusals.length > 0 && error.command !== 'MAIL FROM') {
    const list = refusals.map(refusalOf).map(({ address, reason }) => `${address} (${reason})`);
    const kind = refusals.some(isFinal) ? 'refused' : 'busy';
    return new ToolFault(
      kind,
      phrase(
        `nothing was sent, since the server refused ${list.join(', ')}`,
        `Es wurde nichts gesendet, da der Server ${list.join(', ')} abgelehnt hat`,
      ),
    );
  }
  // Without a reply, EMESSAGE is a mail above the size that the server has announced.
  const final = isFinal(error) || error.code === 'EMESSAGE';
  return new ToolFault(
    final ? 'refused' : 'busy',
    phrase(`nothing was sent: ${en(said(error))}`, `Es wurde nichts gesendet: ${de(said(error))}`),
  );
}

function faultAfterMessage(error: SMTPError): ToolFault {
  return error.code === 'EMESSAGE' && /^[45]\d\d\b/.test(error.response ?? '')
    ? new ToolFault(
        isFinal(error) ? 'refused' : 'busy',
        phrase(
          `the server did not take the mail: ${en(said(error))}`,
          `Der Server hat die E-Mail nicht angenommen: ${de(said(error))}`,
        ),
      )
    : new ToolFault(
        'unavailable',
        phrase(
          `the mail was handed over, but the server did not confirm it: ${en(said(error))}`,
          `Die E-Mail wurde übergeben, aber der Server hat das nicht bestätigt: ${de(said(error))}`,
        ),
      );
}
