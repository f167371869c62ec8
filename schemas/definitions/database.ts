import { z } from 'zod';
import { en, phrase, type Phrase } from '../phrase.ts';
import { customIssue, saying } from '../saying.ts';

export const Dialect = z.enum(['postgres', 'mysql']);
export type Dialect = z.infer<typeof Dialect>;

/** `require` encrypts without checking who answers, as it does in the databases' own clients. */
export type SslMode = 'disable' | 'require' | 'verify-full';

export interface DatabaseLogin {
  dialect: Dialect;
  host: string;
  port: number;
  database: string;
  user: string;
  password: string;
  sslMode?: SslMode;
  /** The URL without its user, password and options. It is no secret. */
  address: string;
}

const dialects = new Map<string, Dialect>([
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
]);
const usualPorts: Record<Dialect, number> = { postgres: 5432, mysql: 3306 };

/** By PostgreSQL's names and by MySQL's. */
const sslModes = new Map<string, SslMode>([
  ['disable', 'disable'],
  ['disabled', 'disable'],
  ['require', 'require'],
  ['required', 'require'],
  ['verify-full', 'verify-full'],
  ['verify_identity', 'verify-full'],
]);

export function dialectOf(url: string): Dialect | undefined {
  return dialects.get(/^\s*(\w+):\/\//.exec(url)?.[1]?.toLowerCase() ?? '');
}

/**
 * The drivers never get the URL itself. They would follow options in it that name another host or a local file.
 * A problem never quotes the URL, since that holds the password.
 */
export function parseDatabaseUrl(text: string): DatabaseLogin | { problem: Phrase } {
  const dialect = dialectOf(text);
  if (!dialect)
    return {
      problem: phrase(
        'must begin with postgres:// or mysql://',
        'muss mit postgres:// oder mysql:// beginnen',
      ),
    };
  const unreadable = {
    problem: phrase(
      `must look like ${dialect}://user:password@host/database. In a password, write # as %23, / as %2F, ? as %3F and % as %25`,
      `muss die Form ${dialect}://benutzer:passwort@host/datenbank haben. Schreiben Sie im Passwort # als %23, / als %2F, ? als %3F und % als %25`,
    ),
  };
  if (!URL.canParse(text)) return unreadable;
  const url = new URL(text);
  const [user, password, database] = [url.username, url.password, url.pathname.slice(1)].map(decoded);
  if (!user || password === undefined || !database || url.hash || url.pathname.includes('@'))
    return unreadable;
  if (!/^([\w.-]+|\[[\da-f:.]+\])$/i.test(url.hostname)) return unreadable;

  const options = [...url.searchParams];
  const modes = options.map(([name, value]) =>
    /^ssl-?mode$/i.test(name) ? sslModes.get(value.toLowerCase()) : undefined,
  );
  if (modes.includes(undefined))
    return {
      problem: phrase(
        'takes only one option after "?": sslmode=verify-full, require or disable',
        'erlaubt nach „?“ nur eine Option: sslmode=verify-full, require oder disable',
      ),
    };
  const hostname = url.hostname.toLowerCase();
  const port = Number(url.port || usualPorts[dialect]);
  return {
    dialect,
    host: hostname.replace(/^\[|\]$/g, ''),
    port,
    database,
    user,
    password,
    sslMode: modes.at(-1),
    address: `${dialect}://${hostname}:${port}/${encodeURIComponent(database)}`,
  };
}

function decoded(part: string): string | undefined {
  try {
    const text = decodeURIComponent(part);
    // In both protocols a zero byte ends a value, and the rest would be read as a further setting.
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** For a URL that `Database` has accepted. */
export function loginOf(url: string): DatabaseLogin {
  const login = parseDatabaseUrl(url);
  if ('problem' in login) throw new Error(`A database's URL ${en(login.problem)}.`);
  return login;
}

export const Database = z.strictObject({
  url: z
    .string()
    .trim()
    .max(4000)
    .superRefine((url, context) => {
      const login = parseDatabaseUrl(url);
      if ('problem' in login) context.addIssue(customIssue(login.problem));
    })
    .describe('`postgres://user:password@host/database` or `mysql://…`. Never shown. Left blank, it stays.'),
  certificate: z
    .string()
    .trim()
    .max(200_000)
    .includes(
      '-----BEGIN CERTIFICATE-----',
      saying(phrase('must be a certificate in the PEM format', 'muss ein Zertifikat im PEM-Format sein')),
    )
    .optional()
    .describe("Of the authority that signed the server's, if that is not a public one."),
});
export type Database = z.infer<typeof Database>;

export const DatabaseView = Database.omit({ url: true }).extend({
  address: z.string().describe('The URL without its user, password and options.'),
});
export type DatabaseView = z.infer<typeof DatabaseView>;
