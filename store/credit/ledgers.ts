import mongoose from 'mongoose';
import type { MicroEur } from '../../schemas/credit/euros.ts';
import { limits } from '../../schemas/limits.ts';
import { Mixed, required, schemaOptions, type Owned } from '../database.ts';

/** Who pays for a model call, and for what. */
export interface Purpose extends Owned {
  /** The ids of the run and its ancestors. The key keeps the name under which it is stored. */
  line: string[];
  workflow: string;
  model: string;
  /** In the workspace's time zone. */
  day: string;
}

/** Credit set aside for one model call. */
export interface ReservationRecord extends Purpose {
  id: string;
  amount: MicroEur;
  /** False while it waits in the queue, and true once the call may have been sent. */
  isSent: boolean;
  /** Its worker keeps postponing this. Once it has passed, the worker counts as dead. */
  expiresAt: Date;
}

/** One document per workspace, so that every change of money is one atomic write. */
export interface Ledger {
  _id: string;
  /** Null while it is unlimited. */
  balance: MicroEur | null;
  /** By member, then by month. */
  spent: Record<string, Record<string, MicroEur>>;
  /** The queue of open reservations, oldest first. The key keeps the name under which it is stored. */
  holds: ReservationRecord[];
  /** The idempotency keys of the latest top-ups. */
  topUps: string[];
}

const Ledgers = mongoose.model(
  'Ledger',
  new mongoose.Schema<Ledger>(
    { _id: required, balance: Number, spent: Mixed, holds: Mixed, topUps: Mixed },
    schemaOptions,
  ).index({ 'holds.expiresAt': 1 }, { sparse: true }),
  'ledgers',
);

const upserting = { upsert: true, returnDocument: 'after' } as const;
const untouched = { spent: {}, topUps: [] };

export const monthOf = (day: string): string => day.slice(0, 7);

export async function loadLedger(workspace: string): Promise<Ledger> {
  return (
    (await Ledgers.findById(workspace).lean()) ?? { _id: workspace, balance: null, holds: [], ...untouched }
  );
}

export async function setBalance(workspace: string, balance: MicroEur | null): Promise<void> {
  await Ledgers.updateOne(
    { _id: workspace },
    { balance, $setOnInsert: { ...untouched, holds: [] } },
    { upsert: true },
  );
}

/** False if the key was used, the balance is unlimited, or it would pass `most`. */
export async function addToBalance(workspace: string, amount: MicroEur, most: MicroEur, key: string) {
  const { matchedCount } = await Ledgers.updateOne(
    { _id: workspace, balance: { $lte: most - amount }, topUps: { $ne: key } },
    { $inc: { balance: amount }, $push: { topUps: { $each: [key], $slice: -limits.rememberedTopUps } } },
  );
  return matchedCount === 1;
}

/** Puts the reservation at the end of the queue, and gives the ledger as it then is. */
export function addReservation(reservation: ReservationRecord): Promise<Ledger> {
  const change = { $push: { holds: reservation }, $setOnInsert: { ...untouched, balance: null } };
  return Ledgers.findOneAndUpdate({ _id: reservation.workspace }, change, upserting).lean();
}

/** False if the reservation is gone. */
export async function updateReservation(
  { workspace, id }: ReservationRecord,
  change: Pick<ReservationRecord, 'expiresAt'> & { isSent?: true },
) {
  const { matchedCount } = await Ledgers.updateOne(
    { _id: workspace, 'holds.id': id },
    { $set: { 'holds.$.expiresAt': change.expiresAt, 'holds.$.isSent': change.isSent } },
  );
  return matchedCount === 1;
}

/** Frees a reservation at no cost, unless it was sent since it was read. */
export async function dropReservation({ workspace, id, isSent }: ReservationRecord): Promise<void> {
  await Ledgers.updateOne({ _id: workspace }, { $pull: { holds: { id, isSent } } });
}

/** Charges the cost and removes the reservation in one write, so that repeating it charges nothing. */
export async function closeReservation(
  { workspace, id, owner, day }: ReservationRecord,
  cost: MicroEur,
): Promise<void> {
  const spent = `spent.${owner}.${monthOf(day)}`;
  const rest = { $max: [0, { $subtract: ['$balance', cost] }] };
  const change = {
    holds: { $filter: { input: '$holds', cond: { $ne: ['$$this.id', id] } } },
    balance: { $cond: [{ $isNumber: '$balance' }, rest, null] },
    [spent]: { $add: [{ $ifNull: [`$${spent}`, 0] }, cost] },
  };
  await Ledgers.updateOne({ _id: workspace, 'holds.id': id }, [{ $set: change }], { updatePipeline: true });
}

export async function findExpiredReservations(): Promise<ReservationRecord[]> {
  const now = new Date();
  const ledgers = await Ledgers.find({ 'holds.expiresAt': { $lt: now } }).lean();
  return ledgers.flatMap(({ holds }) => holds.filter(({ expiresAt }) => expiresAt < now));
}
