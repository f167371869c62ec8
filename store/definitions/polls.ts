import mongoose from 'mongoose';
import type { Phrase } from '../../schemas/phrase.ts';
import { Mixed, ownedPaths, required, schemaOptions, unlessDuplicate, type Owned } from '../database.ts';
import { newId } from '../ids.ts';

/** An event that the cursor has passed, and that could not be loaded. */
export interface UnreadEvent {
  id: string;
  /** What its service needs to find it again, as JSON. */
  locator: string;
  /** It happened after this time. */
  after: Date;
  cause: Phrase;
  tries: number;
  triedAt: Date;
  /** It has got a run without a value, and is tried again only if a person asks. */
  isGivenUp: boolean;
}

/** How far an installation has followed its event. */
export interface Progress {
  /** The installation's `listening`, then the identity of the account. */
  subject: string;
  since: Date;
  /** The service's, as JSON. */
  cursor: string;
  /** When the last poll that left nothing behind began. */
  polledAt: Date;
  /** The keys of the latest events that were dealt with, since polls may overlap. */
  seen: string[];
  unread?: UnreadEvent[];
}

export interface PollFailure {
  message: Phrase;
  needsConnection?: boolean;
  at: Date;
  count: number;
  /** No poll before this time, unless what `revisions` stands for has changed. */
  notBefore: Date;
  revisions: string;
}

/** It has the id of its installation. */
export interface PollRecord extends Owned {
  _id: string;
  revision: string;
  progress: Progress | null;
  failure: PollFailure | null;
  /** When a person last asked to have the unread events tried again. */
  retryAskedAt?: Date;
  /** Files of events that may have no run. */
  looseFiles: { id: string; at: Date }[];
}

const Polls = mongoose.model(
  'Poll',
  new mongoose.Schema<PollRecord>(
    {
      ...ownedPaths,
      revision: required,
      progress: Mixed,
      failure: Mixed,
      retryAskedAt: Date,
      looseFiles: Mixed,
    },
    schemaOptions,
  ),
  'polls',
);

export function findPoll(id: string): Promise<PollRecord | null> {
  return Polls.findById(id).lean();
}

export async function openPoll({ _id, workspace, owner }: Owned & { _id: string }): Promise<PollRecord> {
  const found = await findPoll(_id);
  if (found) return found;
  const fresh = {
    _id,
    workspace,
    owner,
    revision: newId('rev'),
    progress: null,
    failure: null,
    looseFiles: [],
  };
  await unlessDuplicate(Polls.create(fresh));
  return openPoll(fresh);
}

/** Has another installation begin where this one is. */
export async function copyPoll(from: string, to: Owned & { _id: string }): Promise<void> {
  const progress = (await findPoll(from))?.progress;
  if (progress) await saveProgress(await openPoll(to), progress);
}

/** False if another poll was faster, so that a slow one never moves the cursor back. */
export async function saveProgress({ _id, revision }: PollRecord, progress: Progress): Promise<boolean> {
  const change = { progress, failure: null, revision: newId('rev') };
  return (await Polls.updateOne({ _id, revision }, change)).matchedCount === 1;
}

export async function saveFailure({ _id, revision }: PollRecord, failure: PollFailure): Promise<void> {
  await Polls.updateOne({ _id, revision }, { failure });
}

export async function askForRetry(_id: string): Promise<void> {
  await Polls.updateOne({ _id }, { retryAskedAt: new Date() });
}

export async function addLooseFile(_id: string, id: string): Promise<void> {
  await Polls.updateOne({ _id }, { $push: { looseFiles: { id, at: new Date() } } });
}

export async function dropLooseFiles(_id: string, ids: string[]): Promise<void> {
  await Polls.updateOne({ _id }, { $pull: { looseFiles: { id: { $in: ids } } } });
}

export async function removePoll(_id: string): Promise<void> {
  await Polls.deleteOne({ _id });
}
