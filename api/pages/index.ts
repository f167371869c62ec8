import { accountPages } from './account.ts';
import { linkPages } from './links.ts';
import { msTeamsPages } from './msteams.ts';
import type { Page } from './page.ts';
import { signInPages } from './sign-in.ts';

/** What the server itself shows: getting in, and the way from a link into the app. */
export const pages: Page[] = [...signInPages, ...accountPages, ...linkPages, ...msTeamsPages];
