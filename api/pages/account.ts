import { memberFor, membershipsOf } from '../../domain/accounts/membership.ts';
import { getLinks, unlink } from '../../domain/msteams/linking.ts';
import { getNotifications, putNotifications } from '../../domain/notices/channels.ts';
import { createKey, revokeKey } from '../../domain/workspaces/keys.ts';
import { PasswordChange, type Person } from '../../schemas/accounts/accounts.ts';
import { localize } from '../../schemas/localize.ts';
import { Notifications } from '../../schemas/notices/notices.ts';
import { phrase } from '../../schemas/phrase.ts';
import { KeyRequest } from '../../schemas/workspaces/keys.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { PageValues } from './markup.ts';
import { fieldsOf, orAgain, signedIn, type Page, type Visit } from './page.ts';
import { providerProblemIn } from './sign-in.ts';

async function showAccount(visit: Visit<Person>, news: Partial<PageValues> = {}): Promise<void> {
  const workspaces = await Promise.all(
    (await membershipsOf(visit.person)).map(async (membership) => ({
      ...membership,
      msTeamsLinks: await getLinks(membership.member),
      notifications: localize(
        Notifications,
        await getNotifications(visit.services, membership.member),
        visit.language,
      ),
    })),
  );
  const identities = await visit.services.accounts.waysOf(visit.visitor);
  visit.show('account', {
    title: phrase('Your account', 'Ihr Konto'),
    workspaces,
    identities,
    problems: providerProblemIn(visit),
    ...news,
  });
}

/** `act` gives what the page then tells. */
function action(
  name: string,
  act: (visit: Visit<Person>, member: () => Promise<Member>) => Promise<Partial<PageValues>>,
): Page {
  const serve = async (visit: Visit<Person>) =>
    showAccount(visit, await act(visit, () => memberFor(visit.person, visit.form.workspace ?? '')));
  return { method: 'post', path: `/account/${name}`, serve: signedIn(orAgain(showAccount, serve)) };
}

export const accountPages: Page[] = [
  { method: 'get', path: '/account', serve: signedIn(showAccount) },
  // The app has taken over the forms for keys. Their addresses are released, so they stay.
  action('keys', async ({ form }, member) => ({
    newKey: await createKey(await member(), fieldsOf(KeyRequest.pick({ name: true }), form)),
  })),
  action('revocations', async ({ form }, member) => {
    await revokeKey(await member(), form.key ?? '');
    return { done: phrase('The key is revoked.', 'Der Schlüssel ist widerrufen.') };
  }),
  action('msteams', async ({ form }, member) => {
    await unlink(await member(), form.link ?? '');
    return {
      done: phrase(
        'That account of Teams is no longer linked.',
        'Dieses Teams-Konto ist nicht mehr verknüpft.',
      ),
    };
  }),
  action('mail', async ({ services, form }, member) => {
    const { mail } = await putNotifications(services, await member(), { mail: form.mail === 'on' });
    return {
      done: phrase(
        `Mails are switched ${mail ? 'on' : 'off'}.`,
        `E-Mails sind ${mail ? 'eingeschaltet' : 'abgeschaltet'}.`,
      ),
    };
  }),
  {
    method: 'post',
    path: '/account/password',
    serve: signedIn(
      orAgain(showAccount, async ({ services, visitor, form, show }) => {
        await services.accounts.changePassword(visitor, fieldsOf(PasswordChange, form));
        show('message', {
          title: phrase('Your account', 'Ihr Konto'),
          done: phrase(
            'Your password is changed, and your other sessions have ended.',
            'Ihr Passwort ist geändert, und Ihre anderen Sitzungen sind beendet.',
          ),
        });
      }),
    ),
  },
];
