import type { RelatedRuns } from '../../engine/interlock/addresses/related-runs.ts';
import type { Chats } from '../../engine/ports.ts';
import { limits } from '../../schemas/limits.ts';
import { findCardsOf } from '../../store/chat/cards.ts';
import { findReplies } from '../../store/chat/replies.ts';
import { idsOfDescendants } from '../../store/runs/relatives.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { chatTask } from '../replies/task.ts';
import type { WorkerServices } from '../services.ts';

/** How many replies without an answer are looked through. */
const repliesLookedAt = 20;

export function liveChats(services: WorkerServices): Chats {
  return { taskOf: (step, setup) => chatTask(services, step, setup), findBrokenOffBefore, findRelatedRuns };
}

async function findBrokenOffBefore({ chat }: RunRecord): Promise<RunRecord[]> {
  if (chat?.index === undefined) return [];
  const [previous] = await findReplies(chat.conversation, 1, chat.index);
  if (!previous || previous.status === 'completed') return [];
  const replies = await findReplies(chat.conversation, repliesLookedAt, chat.index);
  const answered = replies.findIndex(({ status }) => status === 'completed');
  return answered === -1 ? replies : replies.slice(0, answered);
}

/** The conversation's replies, the runs that their cards have started, and all runs below those. */
async function findRelatedRuns({ chat }: RunRecord): Promise<RelatedRuns> {
  const most = limits.runsSearchedForAddress;
  const roots = await findReplies(chat?.conversation ?? '', most);
  const replies = roots.map(({ _id }) => _id);
  const started = (await findCardsOf(...replies)).flatMap(({ start, result }) => (start && result) ?? []);
  const below = await idsOfDescendants([...replies, ...started], most);
  return { ids: [...replies, ...started, ...below], roots, replies, areAll: true };
}
