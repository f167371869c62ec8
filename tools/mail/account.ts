import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { z } from 'zod';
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
    .describe('The sender of all mail, with or without a name.'),
  username: z.string().trim().min(1).max(500).optional().describe('By default the address.'),
  password: z.string().min(1).max(1000),
  imapHost: Host,
  imapPort: Port.default(993),
  imapSecurity: Security.optional().describe('By default starttls on port 143, else tls.'),
  smtpHost: Host.optional().describe('Without it, nothing can be sent.'),
  smtpPort: Port.default(465),
  smtpSecurity: Security.optional().describe('By default tls on port 465, else starttls.'),
  certificate: z.string().max(20_000).optional().meta({
    description: 'In PEM, to trust instead of the public authorities.',
    contentMediaType: 'application/x-pem-file',
  }),
  copyToSent: z.boolean().default(true).describe('False if the server files sent mail by itself.'),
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
