import { limits } from '../../../schemas/limits.ts';
import type { ActiveStep } from '../../active-step.ts';
import type { RunState } from '../../run-state.ts';

/** The runs whose values can have reached a step. */
export interface RelatedRuns {
  ids: string[];
  /** Those whose input came from a person or a trigger, and not from another run. */
  roots: RunState[];
  /** Those among them that answer a person in a chat. */
  replies: string[];
  /** False if there are too many, so that a model in one of the others may have written any field. */
  areAll: boolean;
}

const most = limits.runsSearchedForAddress;

export function relatedRunsOf(step: ActiveStep): Promise<RelatedRuns> {
  return step.plan.chat ? step.ports.chats.findRelatedRuns(step.run) : ofWorkflow(step);
}

/** The other items of a list, and the branches beside this one, are left out, since no value passes between them. */
async function ofWorkflow({ run, store: { runs, tree } }: ActiveStep): Promise<RelatedRuns> {
  const above = await Promise.all((run.parent?.ancestors ?? []).map((id) => runs.find(id)));
  const upwards = [run, ...above.filter((ancestor) => ancestor !== null)];
  const children = await Promise.all(
    upwards.map(({ _id }, index) => {
      const below = upwards[index - 1];
      const hasSiblings = below?.branch !== undefined || below?.parent?.item !== undefined;
      return tree.idsOfChildrenBeside(_id, hasSiblings ? below.parent?.visit : undefined, most + 1);
    }),
  );
  const ids = upwards.map(({ _id }) => _id);
  const called = children.flat().filter((id) => !ids.includes(id));
  const others = [...called, ...(await tree.idsOfDescendants(called, most + 1))];
  return {
    ids: [...ids, ...others.slice(0, most)],
    roots: upwards.filter(({ parent }) => !parent),
    // A run that a chat's card has started is a root of its own, so no reply is above it.
    replies: [],
    areAll: others.length <= most,
  };
}
