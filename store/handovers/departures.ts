import mongoose from 'mongoose';
import type { Language } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { Mixed, ownedPaths, required, schemaOptions, type Owned } from '../database.ts';

/** Who a member was. It is stored before their removal and stays if they join again, so ask the workspace whether they are gone. */
export interface DepartureRecord extends Owned {
  /** The member's id, as is `owner`. */
  _id: string;
  name: string;
  email?: string;
  /** For the notice of a handover. */
  language?: Language;
  /** All that a definition may call them. */
  names: string[];
  leftAt: Date;
  /** The latest handover of their work, for them to read. */
  handedOver?: { to: string; at: Date };
  /** The id of the member who takes their seats in later runs. Joining again and leaving again ends that. */
  seatsTo?: string | null;
}

const Departures = mongoose.model(
  'Departure',
  new mongoose.Schema<DepartureRecord>(
    {
      ...ownedPaths,
      name: required,
      email: String,
      language: String,
      names: [String],
      leftAt: Date,
      handedOver: Mixed,
      seatsTo: String,
    },
    schemaOptions,
  )
    .index({ workspace: 1, names: 1 })
    .index({ email: 1 }, { sparse: true }),
  'departures',
);

export async function noteDeparture(
  { id, workspace, name, email, language }: Member,
  names: string[],
): Promise<void> {
  await Departures.updateOne(
    { _id: id },
    { workspace, owner: id, name, email, language, names, leftAt: new Date(), seatsTo: null },
    { upsert: true },
  );
}

/** Newest first. Without `names`, all of the workspace. */
export function findDepartures(workspace: string, names?: string[]): Promise<DepartureRecord[]> {
  return Departures.find({ workspace, ...(names && { names: { $in: names } }) })
    .sort({ leftAt: -1 })
    .lean();
}

export async function noteHandedOver(
  member: string,
  change: Required<Pick<DepartureRecord, 'handedOver' | 'seatsTo'>>,
): Promise<void> {
  await Departures.updateOne({ _id: member }, change);
}

export function findHandedOverSince(email: string, time: Date): Promise<DepartureRecord[]> {
  return Departures.find({ email, 'handedOver.at': { $gte: time } }).lean();
}

/** For an account that is deleted. What it has left behind can still be handed over by the member's id. */
export async function anonymizeDepartures(email: string): Promise<void> {
  await Departures.updateMany({ email }, [{ $set: { name: '$_id', names: ['$_id'] } }, { $unset: 'email' }], {
    updatePipeline: true,
  });
}
