import type { WaitRecord } from '../records.ts';
import type { RunState, Waiting } from '../run-state.ts';
import {
  awaitedHolders,
  needsAdmin,
  plainSeating,
  whoMayDecide,
  type Seating,
  type Situation,
} from './seats.ts';

// Where a wait's seats are kept, and what the run's `waiting` says about them.
//
// Votes and reassignments are stored on the run. So the last vote and the end of the wait are one compare-and-set, and a
// vote cannot overwrite a cancel, an expiry or an edit that came first. The wait's record holds the first seats while the
// wait is open, and gets the final ones together with its outcome.

/** An approval or a question that can still be decided, as it stands at this moment. */
export interface OpenWait {
  run: RunState;
  waiting: Waiting;
  wait: WaitRecord;
  seating: Seating;
  situation: Situation;
}

/** Stands in `deciders` for all admins of the workspace, so that their inbox needs no second index. */
export const adminsOf = (workspace: string): string => `admins:${workspace}`;

export function seatingOf(run: RunState, wait: Pick<WaitRecord, '_id' | 'seating' | 'deciders'>): Seating {
  return run.seating?.wait === wait._id ? run.seating.now : (wait.seating ?? plainSeating(wait.deciders));
}

/** The seats of the wait at which the run has stopped, without reading the wait's record. */
export function openSeatingOf(run: RunState, { id, deciders }: Waiting): Seating {
  return seatingOf(run, {
    _id: id,
    deciders: deciders.filter((decider) => decider !== adminsOf(run.workspace)),
  });
}

/** Brings the run's `waiting` in line with these seats: whose inbox it is in, when it escalates, and its version. */
export function addressed(
  waiting: Waiting,
  seating: Seating,
  situation: Situation,
  workspace: string,
): Waiting {
  const { reviewAt: _reviewAt, version: _version, ...rest } = waiting;
  const { escalation, edits = [] } = seating;
  return {
    ...rest,
    deciders: [...awaitedHolders(seating), ...(needsAdmin(seating, situation) ? [adminsOf(workspace)] : [])],
    ...(escalation && !escalation.hasHappened && { reviewAt: escalation.at }),
    ...(edits.length > 0 && { version: edits.length + 1 }),
  };
}

/** Those who can decide it and, if they are too few, the admins. */
export function toBeTold(seating: Seating, situation: Situation): string[] {
  const admins = needsAdmin(seating, situation)
    ? [...situation.roster.values()].filter(({ isAdmin, mayAct }) => isAdmin && mayAct)
    : [];
  return [...new Set([...whoMayDecide(seating, situation), ...admins.map(({ id }) => id)])];
}

/**
 * The members who have heard of the wait. Without `told`, that is nobody if its first notice is still to be sent.
 * Otherwise it needed no notice, as in its owner's chat, and all of its deciders count as told.
 */
export function toldSoFar({ announce }: RunState, { told, deciders }: Waiting): string[] {
  return told ?? (announce?.reminder === 0 ? [] : deciders);
}

/**
 * The id under which people know a wait. An edit that others have to approve makes a new approval with a new id, so
 * that nobody approves values which they have not seen. All versions share one record, and one place in the journal.
 */
export function publicIdOf({ id, version = 1 }: Pick<Waiting, 'id' | 'version'>): string {
  return version > 1 ? `${id}-${version}` : id;
}

/** The id of the record behind a public id, and the version that it names. */
export function parsePublicId(publicId: string): { id: string; version: number } {
  const [, id = publicId, version = '1'] = /^(apr_\w+)-([2-9]|[1-9]\d)$/.exec(publicId) ?? [];
  return { id, version: Number(version) };
}
