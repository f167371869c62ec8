import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { z } from 'zod';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { de, en, phrase, verbatim } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { describeTlsCause } from '../network-causes.ts';
import type { ServiceContext } from '../service.ts';
import { readAddresses } from './addresses.ts';

const Host = z
  .string()
  .trim()
  .toLowerCase()
  .max(253)
  .refine(
    (host) => isIP(host) !== 0 || /^[\w.-]+$/.test(host),
    saying(
      phrase(
        'must be a host name, without a scheme or a port',
        'muss ein Hostname sein, ohne Protokoll und Port',
      ),
    ),
  );
const Port = z.coerce.number().int().min(1).max(65_535);
const Security = z.enum(['tls', 'starttls', 'none']);

export const MailAccount = z.strictObject({
  address: z
    .string()
    .max(500)
    .refine(
      (text) => readAddresses(text)?.length === 1,
      saying(
        phrase(
          'must be one address, such as Name <name@example.com>',
          'muss genau eine Adresse sein, etwa Name <name@example.com>',
        ),
      ),
    )
    .apply(
      withHint,
      phrase(
        'The sender of all mail, with or without a name.',
        'Der Absender aller E-Mails, mit oder ohne Namen.',
      ),
    )
    .apply(withLabel, phrase('Address', 'Adresse')),
  username: z
    .string()
    .trim()
    .min(1)
    .max(500)
    .optional()
    .apply(withHint, phrase('By default the address.', 'Ohne Angabe die Adresse.'))
    .apply(withLabel, phrase('Username', 'Benutzername')),
  password: z.string().min(1).max(1000).apply(withLabel, phrase('Password', 'Passwort')),
  imapHost: Host.apply(withLabel, phrase('Imap host', 'IMAP-Server')),
  imapPort: Port.default(993).apply(withLabel, phrase('Imap port', 'IMAP-Port')),
  imapSecurity: Security.optional()
    .apply(
      withHint,
      phrase('By default starttls on port 143, else tls.', 'Ohne Angabe starttls auf Port 143, sonst tls.'),
    )
    .apply(withLabel, phrase('Imap security', 'IMAP-Verschlüsselung')),
  smtpHost: Host.optional()
    .apply(withHint, phrase('Without it, nothing can be sent.', 'Ohne ihn lässt sich nichts senden.'))
    .apply(withLabel, phrase('Smtp host', 'SMTP-Server')),
  smtpPort: Port.default(465).apply(withLabel, phrase('Smtp port', 'SMTP-Port')),
  smtpSecurity: Security.optional()
    .apply(
      withHint,
      phrase('By default tls on port 465, else starttls.', 'Ohne Angabe tls auf Port 465, sonst starttls.'),
    )
    .apply(withLabel, phrase('Smtp security', 'SMTP-Verschlüsselung')),
  certificate: z
    .string()
    .max(20_000)
    .optional()
    .apply(
      withHint,
      phrase(
        'In PEM, to trust instead of the public authorities.',
        'Im PEM-Format. Ihm wird statt der öffentlichen Stellen vertraut.',
      ),
    )
    .meta({ contentMediaType: 'application/x-pem-file' })
    .apply(withLabel, phrase('Certificate', 'Zertifikat')),
  copyToSent: z
    .boolean()
    .default(true)
    .apply(
      withHint,
      phrase(
        'False if the server files sent mail by itself.',
        'Ausschalten, wenn der Server gesendete E-Mails selbst ablegt.',
      ),
    )
    .apply(withLabel, phrase('Copy to sent', 'Kopie in „Gesendet“')),
});
export type MailAccount = z.output<typeof MailAccount>;

export const signInMs = 20_000;

export function accountOf({ account }: ServiceContext): MailAccount {
  return MailAccount.parse(account.fields);
}

export function senderOf(account: MailAccount) {
  const [sender] = readAddresses(account.address) ?? [];
  if (!sender)
    throw new ToolFault(
      'unauthorized',
      phrase('the connection has no valid address', 'Die Verbindung hat keine gültige Adresse'),
    );
  return sender;
}

export function loginOf(account: MailAccount): { user: string; pass: string } {
  return { user: account.username ?? senderOf(account).address, pass: account.password };
}

export function tlsOptionsOf({ certificate }: MailAccount, host: string): ConnectionOptions {
  return { host, servername: isIP(host) ? undefined : host, ca: certificate };
}

/** A server that cannot prove who it is, or offers no TLS, stays so until a person acts. */
export function tlsFault(host: string, cause: string): ToolFault {
  const remedy = phrase(
    "Check the connection's port, security and certificate",
    'Prüfen Sie Port, Verschlüsselung und Zertifikat der Verbindung',
  );
  return new ToolFault(
    'unauthorized',
    phrase(
      `no TLS connection to ${host} could be made (${en(describeTlsCause(cause) ?? verbatim(cause.trim()))}). ${en(remedy)}`,
      `Zu ${host} ließ sich keine TLS-Verbindung aufbauen (${de(describeTlsCause(cause) ?? verbatim(cause.trim()))}). ${de(remedy)}`,
    ),
  );
}

/** Tells a certificate or handshake that is wrong from a network that failed in the middle of one. */
export function isTlsFailure(code = ''): boolean {
  return /^ERR_(SSL|TLS)_|CERT|^UNABLE_TO_/.test(code);
}
