import { bare } from '../database.ts';
import { isOpen, present, Runs, withoutSteps, type RunRecord } from '../runs/runs.ts';

// A reply is a run: its input is the person's message, and its journal has the model's.

/** Newest first. */
export function findReplies(
  conversation: string,
  count: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<RunRecord[]> {
  return bare(Runs)
    .find(
      { 'chat.conversation': conversation, 'chat.index': { $lt: before }, ...present },
      { projection: withoutSteps },
    )
    .sort({ 'chat.index': -1 })
    .limit(count)
    .toArray();
}

/** With one that is being deleted, whose index is not free yet. */
export function findNewestReply(conversation: string): Promise<RunRecord | null> {
  return Runs.findOne({ 'chat.conversation': conversation, 'chat.index': { $gt: 0 } }, withoutSteps)
    .sort({ 'chat.index': -1 })
    .lean();
}

/** Oldest first, so the one that may still be open comes last. */
export function findUncompletedReplies(conversation: string): Promise<RunRecord[]> {
  return Runs.find(
    { 'chat.conversation': conversation, 'chat.index': { $gt: 0 }, status: { $ne: 'completed' }, ...present },
    withoutSteps,
  )
    .sort({ 'chat.index': 1 })
    .lean();
}

/** The id of each subagent's run, with that of the reply that asked it. */
export async function findSubagentsOf(replies: string[]): Promise<[subagent: string, reply: string][]> {
  const found = await bare(Runs)
    .find({ 'parent.run': { $in: replies } }, { projection: { 'parent.run': 1 } })
    .toArray();
  return found.map(({ _id, parent }) => [_id, parent?.run ?? '']);
}

export async function hasReplyTo(conversation: string, request: string): Promise<boolean> {
  return (await Runs.exists({ 'chat.conversation': conversation, 'chat.request': request })) !== null;
}

/** No change of state, so it takes no revision. */
export async function noteTyping({ _id, attempt }: RunRecord, typing: RunRecord['typing']): Promise<void> {
  await Runs.updateOne({ _id, attempt, ...isOpen }, { typing });
}
