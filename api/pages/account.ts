import { memberFor, membershipsOf } from '../../domain/accounts/membership.ts';
import { getLinks, unlink } from '../../domain/msteams/linking.ts';
import { getNotifications, putNotifications } from '../../domain/notices/channels.ts';
import { createKey, revokeKey } from '../../domain/workspaces/keys.ts';
import { PasswordChange, type Person } from '../../schemas/accounts/accounts.ts';
import { KeyRequest } from '../../schemas/workspaces/keys.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { fieldsOf, orAgain, signedIn, type Page, type Visit } from './page.ts';
import { providerProblemIn } from './sign-in.ts';

async function showAccount(visit: Visit<Person>, news: object = {}): Promise<void> {
  const workspaces = await Promise.all(
    (await membershipsOf(visit.person)).map(async (membership) => ({
      ...membership,
      msTeamsLinks: await getLinks(membership.member),
      notifications: await getNotifications(visit.services, membership.member),
    })),
  );
  const identities = await visit.services.accounts.waysOf(visit.visitor);
  visit.show('account', {
    title: 'Your account',
    language: 'en',
    workspaces,
    identities,
    problems: providerProblemIn(visit),
    ...news,
  });
}

/** `act` gives what the page then tells. */
function action(
  name: string,
  act: (visit: Visit<Person>, member: () => Promise<Member>) => Promise<object>,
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
    return { done: 'The key is revoked.' };
  }),
  action('msteams', async ({ form }, member) => {
    await unlink(await member(), form.link ?? '');
    return { done: 'That account of Teams is no longer linked.' };
  }),
  action('mail', async ({ services, form }, member) => {
    const { mail } = await putNotifications(services, await member(), { mail: form.mail === 'on' });
    return { done: `Mails are switched ${mail ? 'on' : 'off'}.` };
  }),
  {
    method: 'post',
    path: '/account/password',
    serve: signedIn(
      orAgain(showAccount, async ({ services, visitor, form, show }) => {
        await services.accounts.changePassword(visitor, fieldsOf(PasswordChange, form));
        show('message', {
          title: 'Your account',
          done: 'Your password is changed, and your other sessions have ended.',
        });
      }),
    ),
  },
];
