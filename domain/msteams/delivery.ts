import { setTimeout as sleep } from 'node:timers/promises';
import type { IAdaptiveCard } from '@microsoft/teams.cards';
import { fingerprint } from '../../engine/fingerprint.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import { limits } from '../../schemas/limits.ts';
import { translatorFor, type Reader } from '../../schemas/waits/reader.ts';
import { findConversation } from '../../store/chat/conversations.ts';
import { findBot } from '../../store/msteams/bots.ts';
import { findLink } from '../../store/msteams/links.ts';
import {
  findMirror,
  notePost,
  putOffMirror,
  removeMirror,
  stampOf,
  updateMirror,
  type MirrorRecord,
} from '../../store/msteams/mirrors.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { viewOfConversation } from '../chat/views.ts';
import type { CommonServices } from '../services.ts';
import { readerOf } from '../workspaces/reader.ts';
import { botResidencyProblem } from './bots.ts';
import { sendCard, Undelivered } from './connector.ts';
import { note } from './elements.ts';
import { postsOf } from './posts.ts';

const lookMs = 200;
const looksPerRound = 5;
const longestPauseMs = 5 * 60_000;

const fromNow = (ms: number) => new Date(Date.now() + ms);
const isOpen = ({ status }: Card) => ['pending', 'running', 'waiting', 'interrupted'].includes(status);

/** Undefined once the conversation may not go to Teams any more. */
async function partiesOf({ _id, workspace, owner, link: linkId }: MirrorRecord) {
  const [conversation, member, link] = await Promise.all([
    findConversation(_id),
    findMember(workspace, owner),
    findLink(linkId),
  ]);
  const bot = link && (await findBot(link.bot));
  return conversation && member && link?.owner === owner && bot
    ? { conversation, member, link, bot }
    : undefined;
}

/** Sends what Teams lacks of a conversation, and changes what is out of date. `working` says that more comes soon. */
export async function deliverToTeams(services: CommonServices, id: string): Promise<'working' | 'resting'> {
  const mirror = await findMirror(id);
  const parties = mirror && (await partiesOf(mirror));
  if (!mirror || !parties) {
    if (mirror) await removeMirror(id);
    return 'resting';
  }
  const { conversation, member, link, bot } = parties;
  // Before the view, so that a change in between is seen next time.
  const stamp = await stampOf(mirror);
  const { view } = await viewOfConversation(member, conversation);
  const reader = await readerOf(member);
  try {
    const outside = await botResidencyProblem(bot);
    if (outside) throw new Undelivered(outside);
    for (const { key, content } of postsOf(view, services.publicUrl, reader)) {
      const [before, shown] = [mirror.posts?.[key], fingerprint(content)];
      if (before?.shown === shown) continue;
      const send = (card: IAdaptiveCard, replaced?: string) => sendCard(services, bot, link, card, replaced);
      await notePost(id, key, { shown, activity: await place(send, content, before?.activity, reader) });
    }
  } catch (error) {
    if (!(error instanceof Undelivered)) throw error;
    await backOff(mirror, error);
    return 'resting';
  }
  const open = view.cards.filter(isOpen);
  const runs = [...new Set(open.flatMap(({ run }) => run ?? []))];
  await updateMirror(id, {
    stamp,
    runs,
    isOpen: view.status !== 'idle' || open.length > 0,
    failingSince: null,
  });
  const isRunning = view.status === 'running';
  const hasChanged = await changes({ ...mirror, runs, stamp }, isRunning ? looksPerRound : 0);
  return isRunning || hasChanged ? 'working' : 'resting';
}

/** It waits here and not on a timer of Temporal's, which would make each answer up to a second late. */
async function changes(mirror: MirrorRecord, looksLeft: number): Promise<boolean> {
  if ((await stampOf(mirror)) !== mirror.stamp) return true;
  if (looksLeft === 0) return false;
  await sleep(lookMs);
  return changes(mirror, looksLeft - 1);
}

/** One message that Teams will never take must not hold up all that follow it. */
async function place(
  send: (card: IAdaptiveCard, replaced?: string) => Promise<string | undefined>,
  content: IAdaptiveCard,
  replaced: string | undefined,
  reader: Reader,
): Promise<string | undefined> {
  try {
    return await send(content, replaced);
  } catch (error) {
    const status = error instanceof Undelivered ? error.status : undefined;
    if (status === 404 && replaced !== undefined) return place(send, content, undefined, reader);
    if (status !== 400 && status !== 413) throw error;
    const apology = translatorFor(reader)(
      'Teams refused to show a message here. See it in Stellwerk under Chat, or with "stellwerk chat".',
      'Teams konnte hier eine Nachricht nicht anzeigen. Sie finden sie in Stellwerk unter „Chat“.',
    );
    return send(note(apology), replaced);
  }
}

/** Each pause is as long as the trouble has lasted. After giving up, the person's next message tries again. */
async function backOff(mirror: MirrorRecord, { retryAfterMs }: Undelivered): Promise<void> {
  const failingSince = mirror.failingSince ?? new Date();
  const failingMs = Date.now() - failingSince.getTime();
  const pauseMs = Math.min(Math.max(failingMs, retryAfterMs, 1000), longestPauseMs);
  await updateMirror(mirror._id, { failingSince, isOpen: true, stamp: '' });
  await putOffMirror(mirror, failingMs > limits.msTeamsDays * 24 * 3600_000 ? null : fromNow(pauseMs));
}
