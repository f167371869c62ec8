import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { customIssue } from '../../schemas/saying.ts';

/** A web address as people type it: without a scheme, it is https. */
export const WebAddress = z
  .string()
  .trim()
  .max(8000)
  .transform((typed, context) => {
    const text = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(typed) ? typed : `https://${typed}`;
    const url = /^https?:\/\/[^/]/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
    if (url && !url.username && !url.password) return url.href;
    context.addIssue(
      customIssue(
        url
          ? phrase('must hold no user name or password', 'darf weder Benutzername noch Passwort enthalten')
          : phrase(
              'must be a web address, such as https://example.com/page',
              'muss eine Webadresse sein, etwa https://example.com/seite',
            ),
      ),
    );
    return z.NEVER;
  });
