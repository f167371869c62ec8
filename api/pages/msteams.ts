import { acceptOffer, getOffer, linkPath } from '../../domain/msteams/linking.ts';
import { phrase } from '../../schemas/phrase.ts';
import { paramOf, signedIn, type Page } from './page.ts';

const serve = signedIn(async (visit) => {
  const token = paramOf(visit, 'token');
  const offer = await getOffer(visit.person, token);
  const code = visit.request.method === 'POST' ? await acceptOffer(offer.member, token) : undefined;
  visit.show('msTeamsLink', {
    title: phrase('Link Microsoft Teams', 'Microsoft Teams verknüpfen'),
    offer,
    code,
  });
});

export const msTeamsPages: Page[] = [
  { method: 'get', path: `${linkPath}/:token`, serve },
  { method: 'post', path: `${linkPath}/:token`, serve },
];
