import type { ActiveStep } from '../../domain/runs/active-step.ts';
import { limits } from '../../schemas/limits.ts';
import { findCardsOf } from '../../store/chat/cards.ts';
import { findReplies } from '../../store/chat/replies.ts';
import { findChildrenBeside, findRunsBelow } from '../../store/runs/relatives.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';

/** The runs whose values can have reached a step. */
export interface RelatedRuns {
  ids: string[];
  /** Those whose input came from a person or a trigger, and not from another run. */
  roots: RunRecord[];
  /** False if there are too many, so that a model in one of the others may have written any field. */
  areAll: boolean;
}

const most = limits.runsSearchedForAddress;

async function ofConversation(conversation: string): Promise<RelatedRuns> {
  const roots = await findReplies(conversation, most);
  const replies = roots.map(({ _id }) => _id);
  const started = (await findCardsOf(...replies)).flatMap(({ start, result }) => (start && result) ?? []);
  const below = await findRunsBelow([...replies, ...started], most);
  return { ids: [...replies, ...started, ...below], roots, areAll: true };
}

/** The other items of a list are left out, since no value passes between them. */
async function ofWorkflow(run: RunRecord): Promise<RelatedRuns> {
  const above = await Promise.all((run.parent?.ancestors ?? []).map(findRun));
  const line = [run, ...above.filter((ancestor) => ancestor !== null)];
  const children = await Promise.all(
    line.map(({ _id }, index) => {
      const link = line[index - 1]?.parent;
      return findChildrenBeside(_id, link?.item === undefined ? undefined : link.visit, most + 1);
    }),
  );
  const ids = line.map(({ _id }) => _id);
  const called = children.flat().filter((id) => !ids.includes(id));
  const others = [...called, ...(await findRunsBelow(called, most + 1))];
  return {
    ids: [...ids, ...others.slice(0, most)],
    roots: line.filter(({ parent }) => !parent),
    areAll: others.length <= most,
  };
}

export async function relatedRunsOf({ run, holder, standIn }: ActiveStep): Promise<RelatedRuns> {
  // A rehearsal stores no runs, and keeps the journal of a whole tree under one id.
  if (standIn) return { ids: [holder.run], roots: run.parent ? [] : [run], areAll: true };
  return run.chat ? ofConversation(run.chat.conversation) : ofWorkflow(run);
}
