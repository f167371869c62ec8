import { z } from 'zod';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import type { Service, ServiceContext } from '../service.ts';
import { fold, GraphApi, Text } from './api.ts';

const App = z.object({
  tenant: z
    .string()
    .trim()
    .toLowerCase()
    .regex(
      /^[a-z0-9][a-z0-9.-]{0,252}$/,
      saying(
        phrase(
          'must be the directory (tenant) ID or a domain of the company',
          'muss die Verzeichnis-ID (Mandant) oder eine Domain der Firma sein',
        ),
      ),
    )
    .apply(
      withHint,
      phrase(
        "The directory (tenant) ID on the app's page in Microsoft Entra.",
        'Die Verzeichnis-ID (Mandant) auf der Seite der App in Microsoft Entra.',
      ),
    )
    .apply(withLabel, phrase('Tenant', 'Mandant')),
  clientId: z
    .string()
    .trim()
    .min(1)
    .max(100)
    .apply(withHint, phrase('The application (client) ID.', 'Die Anwendungs-ID (Client).'))
    .apply(withLabel, phrase('Client id', 'Client-ID')),
  clientSecret: z
    .string()
    .trim()
    .min(1)
    .max(1000)
    .refine(
      (secret) => !z.guid().safeParse(secret).success,
      saying(
        phrase(
          "is the secret's ID. Give its value",
          'ist die ID des geheimen Clientschlüssels. Geben Sie seinen Wert an',
        ),
      ),
    )
    .apply(
      withHint,
      phrase('The value of a client secret.', 'Der Wert des geheimen Clientschlüssels, nicht seine ID.'),
    )
    .apply(withLabel, phrase('Client secret', 'Geheimer Clientschlüssel')),
});

const endpoints = 'https://login.microsoftonline.com/{tenant}/oauth2/v2.0';

/**
 * By a member's sign-in with these `scopes`, or by an app's credentials.
 * @param target The field in which an app's connection names its one mailbox or site.
 */
export function microsoftConnect(
  scopes: string[],
  target: Record<string, z.ZodType>,
): NonNullable<Service['connect']> {
  return {
    oauth: {
      app: 'microsoft',
      tenant: 'organizations',
      authorizationUrl: `${endpoints}/authorize`,
      tokenUrl: `${endpoints}/token`,
      scopes: ['offline_access', 'User.Read', ...scopes],
      // Otherwise the browser's current account is taken without a question.
      parameters: { prompt: 'select_account' },
    },
    key: {
      fields: z.strictObject({ ...App.shape, ...target }),
      secret: ['clientSecret'],
      app: (fields) => ({ ...App.parse(fields), scopes: ['https://graph.microsoft.com/.default'] }),
    },
  };
}

/** What an app's connection names. Undefined for a member's sign-in. */
export function targetOf({ account }: ServiceContext, field: 'mailbox' | 'site'): string | undefined {
  const target = account.fields[field];
  return typeof target === 'string' ? target : undefined;
}

/** The address of the member who signed in. */
export async function fetchOwnAddress(context: ServiceContext): Promise<string> {
  const Me = z.object({ mail: Text, userPrincipalName: z.string() });
  const { mail, userPrincipalName } = await new GraphApi(context).fetch(Me, { path: '/me' });
  return fold(mail || userPrincipalName);
}
