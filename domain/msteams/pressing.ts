import type { CardRequest } from '../../schemas/chat/cards.ts';
import type { Press } from '../../schemas/msteams/activities.ts';
import { phrase } from '../../schemas/phrase.ts';
import { describeWait } from '../../schemas/waits/describe.ts';
import { bodyOf } from '../../schemas/waits/sending.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { cancelCard, isOwnCard, ownCard, settleCard } from '../chat/card-decisions.ts';
import { viewOfCard } from '../chat/card-views.ts';
import { Refusal } from '../errors.ts';
import { getInboxEntry } from '../runs/inbox.ts';
import type { ApiServices } from '../services.ts';
import { readerOf } from '../workspaces/reader.ts';
import { editsIn } from './forms.ts';
import { deliverSoon, type Linked } from './talking.ts';
import { filledIn } from './waits.ts';

const noSuchButton = () =>
  new Refusal(
    'invalid',
    phrase('This card has no such button.', 'Diese Karte hat keine solche Schaltfläche.'),
  );

async function requestForWait(member: Member, { verb, data }: Press): Promise<CardRequest> {
  const { item } = await getInboxEntry(member, data.card);
  const action = describeWait(item, await readerOf(member)).actions.find(({ name }) => name === verb);
  if (!action) throw noSuchButton();
  return bodyOf(action, filledIn(action, data));
}

async function requestOf(member: Member, pressed: Press): Promise<CardRequest> {
  const { verb, data } = pressed;
  if (!isOwnCard(data.card)) return requestForWait(member, pressed);
  if (verb !== 'approve' && verb !== 'reject') throw noSuchButton();
  const comment = String(data.comment ?? '');
  if (verb === 'reject') return { decision: 'reject', comment };
  const card = await viewOfCard(member, await ownCard(member, data.card), undefined);
  return { decision: 'approve', comment, input: editsIn(card, data) };
}

/** The data names a card and no more. Whether it may be decided depends on who pressed. */
export async function press(services: ApiServices, { member, link }: Linked, pressed: Press): Promise<void> {
  const { card } = pressed.data;
  if (pressed.verb === 'cancel') await cancelCard(services, member, card);
  else await settleCard(services, member, card, await requestOf(member, pressed));
  await deliverSoon(services, link);
}
